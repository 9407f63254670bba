import type { Scope } from "@/backend";
import { t } from "@/i18n";

export function describeScope(scope: Scope): string {
  return scope.kind === "all" ? t("scope_all") : t(`scope_${scope.kind}`, { name: scope.name });
}
