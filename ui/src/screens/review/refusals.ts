import type { PluginReview } from "@/backend";

export const policyRefusal = ({ warning_details }: PluginReview) =>
  warning_details.find(({ code }) => code === "policy")?.message;

export const signerRefusal = ({ warning_details }: PluginReview) =>
  warning_details.find(({ code }) => code === "signer-changed")?.message;

export const canRun = (plugin: PluginReview) =>
  plugin.code.kind !== "unavailable" && !policyRefusal(plugin) && !signerRefusal(plugin);
