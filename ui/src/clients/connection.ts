import type { AiClient, Connection, Scope } from "@/backend";

/** The entry that serves several plugins, if it has one. */
export function gatewayOf({ entries }: AiClient): Connection | undefined {
  return entries.find(({ scope }) => scope.kind !== "plugin");
}

/** Every plugin, unless there is a profile. */
export function scopeOf(profile: string | null): Scope {
  return profile ? { kind: "profile", name: profile } : { kind: "all" };
}

export function stateOf({ problem, entries }: AiClient) {
  if (problem) return "unreadable";
  if (entries.some(({ drift }) => drift)) return "drifted";
  return entries.length > 0 ? "connected" : "unconnected";
}
