import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import { visible } from "@/text/visible";
import { en } from "./en";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

void i18next.use(initReactI18next).init({
  lng: "en",
  fallbackLng: "en",
  resources: { en: { translation: en } },
  initAsync: false,
  // React escapes markup. What is left is to expose hidden characters in values that came from a plugin.
  interpolation: { escapeValue: true, escape: (value) => visible(String(value)) },
});
