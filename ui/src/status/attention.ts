import type { AttentionKind, Message, PluginSummary } from "@/backend";

/** The service's words for what waits, if it does. */
export function attentionOf({ attention }: PluginSummary, wanted: AttentionKind): Message | undefined {
  return attention.find(({ kind }) => kind === wanted)?.message;
}

/** Why a plugin that works otherwise wants a sign-in, such as for more scopes. */
export function signInDemand(plugin: PluginSummary): Message | undefined {
  return plugin.state === "needs-sign-in" ? undefined : attentionOf(plugin, "sign-in");
}
