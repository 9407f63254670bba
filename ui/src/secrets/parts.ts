import { onDemand } from "@/components/onDemand";

/** For what is on the first screen, which seldom opens it. */
export const SecretsDialog = onDemand(async () => (await import("./SecretsDialog")).SecretsDialog);
