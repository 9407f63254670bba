import { createContext, useContext } from "react";

export type PluginTab =
  "overview" | "tools" | "prompts" | "resources" | "settings" | "limits" | "permissions" | "logs";

export type Route =
  | { screen: "plugins" | "discover" | "clients" | "accounts" | "activity" | "settings" }
  | { screen: "plugin"; name: string; tab: PluginTab };

export interface Source {
  source: string;
  link?: boolean;
}

export interface Navigation {
  go: (route: Route) => void;
  /** Queues a review. Every way of adding a plugin ends here. */
  review: (source: Source) => void;
  /** Opens the sign-in dialog for a plugin. */
  signIn: (name: string) => void;
}

export const NavigationContext = createContext<Navigation | null>(null);

export function useNavigation(): Navigation {
  const navigation = useContext(NavigationContext);
  if (!navigation) throw new Error("useNavigation needs the App around it");
  return navigation;
}
