import type { TFunction } from "i18next";
import type { Scope } from "@/backend";

export function describeScope(scope: Scope, t: TFunction): string {
  return scope.kind === "all" ? t("scope.all") : t(`scope.${scope.kind}`, { name: scope.name });
}
