import { Eye, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Badge } from "@/components/Badge";
import type { Tool } from "./tool";

const LOOKS = {
  "read-only": { tone: "neutral", icon: Eye },
  destructive: { tone: "danger", icon: TriangleAlert },
} as const;

export function EffectBadge({ effect }: Pick<Tool, "effect">) {
  const { t } = useTranslation();
  return effect && <Badge {...LOOKS[effect]}>{t(`tools.effect.${effect}`)}</Badge>;
}
