import type { PlanView } from "@/backend";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { gap } from "./access";

export function GapNotice({ plan }: { plan: PlanView }) {
  const unenforced = gap(plan);
  if (!unenforced) return null;
  return (
    <Notice
      tone={unenforced === "full-access" || unenforced === "all" ? "danger" : "caution"}
      message={t(`permissions_gap_${unenforced}_title`)}
      hint={t(`permissions_gap_${unenforced}_text`)}
    />
  );
}
