import { useTranslation } from "react-i18next";
import type { PlanView } from "@/backend";
import { Notice } from "@/components/Notice";
import { gap } from "./rights";

export function GapNotice({ plan }: { plan: PlanView }) {
  const { t } = useTranslation();
  const unenforced = gap(plan);
  if (!unenforced) return null;
  return (
    <Notice
      tone={unenforced === "full-access" || unenforced === "all" ? "danger" : "caution"}
      message={t(`rights.gap.${unenforced}.title`)}
      hint={t(`rights.gap.${unenforced}.text`)}
    />
  );
}
