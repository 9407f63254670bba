import { Eye, TriangleAlert } from "lucide-react";
import { Badge } from "@/components/Badge";
import { t } from "@/i18n";
import type { Tool } from "./tool";

const LOOKS = {
  "read-only": { tone: "neutral", icon: Eye },
  destructive: { tone: "danger", icon: TriangleAlert },
} as const;

export function EffectBadge({ effect }: Pick<Tool, "effect">) {
  return effect && <Badge {...LOOKS[effect]}>{t(`tools_effect_${effect}`)}</Badge>;
}
