import {
  Circle,
  CircleDot,
  CirclePause,
  LoaderCircle,
  LockKeyhole,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";
import type { PluginState, PluginSummary } from "@/backend";
import { Badge } from "@/components/Badge";
import type { Tone } from "@/components/tone";
import { t } from "@/i18n";

export const STATE_LOOKS: Record<PluginState, { tone: Tone; icon: LucideIcon }> = {
  disabled: { tone: "neutral", icon: CirclePause },
  "needs-setup": { tone: "caution", icon: TriangleAlert },
  "needs-sign-in": { tone: "caution", icon: TriangleAlert },
  locked: { tone: "caution", icon: LockKeyhole },
  ready: { tone: "neutral", icon: Circle },
  starting: { tone: "accent", icon: LoaderCircle },
  running: { tone: "good", icon: CircleDot },
  restarting: { tone: "caution", icon: LoaderCircle },
  failed: { tone: "danger", icon: OctagonAlert },
};

export function needsUser(state: PluginState): boolean {
  return ["caution", "danger"].includes(STATE_LOOKS[state].tone);
}

export function StateBadge({ plugin: { state, mode } }: { plugin: PluginSummary }) {
  const isConnection =
    mode === "remote" && (state === "starting" || state === "running" || state === "restarting");
  return (
    <Badge {...STATE_LOOKS[state]}>{t(isConnection ? `remote_state_${state}` : `state_${state}`)}</Badge>
  );
}
