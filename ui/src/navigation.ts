import { createContext, useContext } from "react";
import type { LaunchEdit } from "@/backend";

/** In the sidebar's order. */
export const SCREENS = ["plugins", "discover", "clients", "accounts", "activity", "settings"] as const;

export const PLUGIN_TABS = [
  "overview",
  "tools",
  "prompts",
  "resources",
  "settings",
  "limits",
  "permissions",
  "versions",
  "logs",
] as const;

export type PluginTab = (typeof PLUGIN_TABS)[number];

export type Route =
  | { screen: (typeof SCREENS)[number] }
  | { screen: "discover"; query: string }
  | { screen: "plugin"; name: string; tab: PluginTab };

export type Source =
  /** What was typed or pasted may hold a key, so it is never shown again. */
  | { source: string; link?: boolean; isTyped?: boolean; name?: string }
  /** The servers that these clients run by themselves, or only those in these files. */
  | { adoptFrom: string[]; files?: string[] }
  /** This imported plugin with the user's changes, or without any as it would be imported today. */
  | { reimport: string; edit?: LaunchEdit }
  /** The next version of this plugin, from its own source or another. */
  | { update: string; from?: string };

/** The dialogs that any screen can open. */
export type Overlay = { kind: "palette" | "shortcuts" } | { kind: "add"; pasted?: string };

export interface Navigation {
  go: (route: Route) => void;
  show: (overlay: Overlay) => void;
  /** Queues a review. Every way of adding a plugin ends here. */
  review: (source: Source) => void;
  /** Opens the diff of a plugin's changed tools. */
  reviewTools: (name: string) => void;
  /** Opens the sign-in dialog for a plugin. `onSignedIn` runs when it closes after a sign-in that worked. */
  signIn: (name: string, onSignedIn?: () => void) => void;
}

export const NavigationContext = createContext<Navigation | null>(null);

export function useNavigation(): Navigation {
  const navigation = useContext(NavigationContext);
  if (!navigation) throw new Error("useNavigation needs the App around it");
  return navigation;
}
