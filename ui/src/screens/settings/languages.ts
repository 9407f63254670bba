import type { LanguageChoice } from "@/backend";
import { t } from "@/i18n";

export const LANGUAGE_CHOICES: LanguageChoice[] = ["system", "en", "zh-CN"];

/** Each language names itself, so that a reader finds it from any other. */
export function languageName(choice: LanguageChoice): string {
  return { system: t("desktop_language_system"), en: "English", "zh-CN": "简体中文" }[choice];
}
