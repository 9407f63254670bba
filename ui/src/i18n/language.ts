import type { LanguageChoice } from "@/backend";
import { type Catalogs, type Language, setLanguage } from ".";
import * as english from "./en";

declare global {
  interface Window {
    __PLUGYARD__?: { systemLanguage: Language };
  }
}

const STORAGE_KEY = "language";
/** A translation is fetched on first use, so that a start in English does not parse it. */
const CATALOGS: Record<Language, () => Promise<Catalogs>> = {
  en: async () => english,
  "zh-CN": () => import("./zh-CN"),
};

const systemLanguage: Language = window.__PLUGYARD__?.systemLanguage ?? "en";

let wanted: Language = "en";

/** The service's preference comes too late for the first paint, so the last one is kept here as well. */
export function rememberedChoice(): LanguageChoice {
  const kept = localStorage.getItem(STORAGE_KEY) ?? "";
  return Object.hasOwn(CATALOGS, kept) ? (kept as Language) : "system";
}

export function rememberChoice(choice: LanguageChoice) {
  if (choice !== rememberedChoice()) localStorage.setItem(STORAGE_KEY, choice);
}

export async function showLanguage(choice: LanguageChoice) {
  const language = choice === "system" ? systemLanguage : choice;
  wanted = language;
  const catalogs = await CATALOGS[language]();
  if (language !== wanted) return;
  document.documentElement.lang = language;
  setLanguage(language, catalogs);
}
