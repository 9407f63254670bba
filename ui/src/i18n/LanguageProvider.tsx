import { type ReactNode, useEffect } from "react";
import { I18nProvider } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useMethod } from "@/backend";
import { rememberChoice, showLanguage } from "./language";

/** Follows the user's choice of language, wherever it was made. */
export function LanguageProvider({ children }: { children: ReactNode }) {
  const { i18n } = useTranslation();
  const choice = useMethod("desktop.preferences", {}).data?.language;
  useEffect(() => {
    if (!choice) return;
    rememberChoice(choice);
    void showLanguage(choice);
  }, [choice]);
  return <I18nProvider locale={i18n.language}>{children}</I18nProvider>;
}
