import { onDemand } from "@/components/onDemand";

/** The secrets dialog loads on demand, since the first screen seldom opens it. */
export const SecretsDialog = onDemand(async () => (await import("./SecretsDialog")).SecretsDialog);
