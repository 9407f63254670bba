import type { Step } from "@/backend";
import { t } from "@/i18n";

/** Without a step, the service has not answered yet. */
export function describeStep(step: Step | undefined): string {
  if (typeof step !== "object") return t(`step_${step ?? "asking"}`);
  return "received" in step
    ? t("step_received", { percent: step.received })
    : t("step_copied", { count: step.copied });
}
