import { BadgeCheck, CircleHelp, CircleOff } from "lucide-react";
import type { PlanView } from "@/backend";
import { Badge } from "@/components/Badge";
import { t } from "@/i18n";

const LOOKS = {
  "built-in": { tone: "good", icon: BadgeCheck },
  trusted: { tone: "good", icon: BadgeCheck },
  "unknown-key": { tone: "caution", icon: CircleHelp },
  unsigned: { tone: "caution", icon: CircleOff },
} as const;

export function Signature({ plan }: { plan: Pick<PlanView, "signature" | "signer_key_id"> }) {
  return (
    <Badge {...LOOKS[plan.signature]}>
      {t(`signature_${plan.signature}`)}
      {plan.signer_key_id && ` · ${plan.signer_key_id}`}
    </Badge>
  );
}
