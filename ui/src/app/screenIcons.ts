import { Activity, AppWindow, CircleUserRound, Compass, Plug, Settings } from "lucide-react";

export const SCREEN_ICONS = {
  plugins: Plug,
  discover: Compass,
  clients: AppWindow,
  accounts: CircleUserRound,
  activity: Activity,
  settings: Settings,
};
