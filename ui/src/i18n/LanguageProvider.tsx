import { type ReactNode, useEffect, useState } from "react";
import { I18nProvider, useLocale } from "react-aria-components";
import { useMethod } from "@/backend";
import { language } from ".";
import { rememberChoice, showLanguage } from "./language";

/** Follows the user's choice of language, wherever it was made. */
export function LanguageProvider({ children }: { children: ReactNode }) {
  const [shown, setShown] = useState(language);
  const choice = useMethod("desktop.preferences", {}).data?.language;
  useEffect(() => {
    if (!choice) return;
    rememberChoice(choice);
    void showLanguage(choice).then(() => setShown(language()));
  }, [choice]);
  return <I18nProvider locale={shown}>{children}</I18nProvider>;
}

/** Renders its component again when the language changes. `App` calls it, so only what is memoized needs it too. */
export function useLanguage(): string {
  return useLocale().locale;
}
