import type { TFunction } from "i18next";
import type { LanguageChoice } from "@/backend";

export const LANGUAGE_CHOICES: LanguageChoice[] = ["system", "en", "zh-CN"];

/** Each language names itself, so that a reader finds it from any other. */
export function languageName(choice: LanguageChoice, t: TFunction): string {
  return { system: t("desktop.language.system"), en: "English", "zh-CN": "简体中文" }[choice];
}
