import i18next from "i18next";
import type { LanguageChoice } from "@/backend";
import { addServiceWords } from "@/text/service";
import "./index";

export type Language = Exclude<LanguageChoice, "system">;

declare global {
  interface Window {
    __PLUGYARD__?: { systemLanguage: Language };
  }
}

const STORAGE_KEY = "language";
/** Fetched on first use, so that a start in English does not parse them. */
const TRANSLATIONS = { "zh-CN": () => import("./zh-CN") } satisfies Record<Exclude<Language, "en">, unknown>;

const systemLanguage: Language = window.__PLUGYARD__?.systemLanguage ?? "en";

let wanted: Language = "en";

/** The service's preference comes too late for the first paint, so the last one is kept here as well. */
export function rememberedChoice(): LanguageChoice {
  const kept = localStorage.getItem(STORAGE_KEY) ?? "";
  return kept === "en" || Object.hasOwn(TRANSLATIONS, kept) ? (kept as Language) : "system";
}

export function rememberChoice(choice: LanguageChoice) {
  if (choice !== rememberedChoice()) localStorage.setItem(STORAGE_KEY, choice);
}

export async function showLanguage(choice: LanguageChoice) {
  const language = choice === "system" ? systemLanguage : choice;
  wanted = language;
  if (language !== "en" && !i18next.hasResourceBundle(language, "translation")) {
    const { words, serviceWords } = await TRANSLATIONS[language]();
    addServiceWords(language, serviceWords);
    i18next.addResourceBundle(language, "translation", words);
  }
  if (language !== wanted || language === i18next.language) return;
  document.documentElement.lang = language;
  await i18next.changeLanguage(language);
}
