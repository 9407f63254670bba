// The service speaks English, and to a terminal as well as to the window. This puts its words into the window's.

import type { ApiError, ErrorCode, SignatureState, Warning, WarningCode } from "@/backend";
import { language, t } from "@/i18n";
import { type Catalogue, createTranslator } from "./catalogue";
import { joinSentences, splitMessage, splitSentences } from "./message";

export interface ServiceWords {
  /** What happened. The next steps are among the window's own words, since English needs them too. */
  errors: Record<ErrorCode, string>;
  warnings: Record<WarningCode, string>;
  sentences: Catalogue;
  builtIns: Record<string, string>;
}

/** A command or a flag that the window has a control for. */
const FOR_A_TERMINAL = /`plugyard (?!service )|`--(?!home|only)/;

const languages = new Map<string, ServiceWords & { translate: (text: string) => string | null }>();

export function addServiceWords(tag: string, words: ServiceWords) {
  languages.set(tag, { ...words, translate: createTranslator(words.sentences) });
}

/** Null if the window's language has no words for it. */
function translated(line: string): string | null {
  const words = languages.get(language());
  return words ? words.translate(line) : line;
}

/** A message of the service, in English if it is not known. Lines after the first are a program's own output. */
export function say(message: string): string {
  return message.replace(/^[^\r\n]+/, (headline) => translated(headline) ?? headline);
}

/** Only a built-in plugin's is translated. Anybody else's text stays as they wrote it. */
export function descriptionOf(plugin: {
  description: string | null;
  signature: SignatureState | null;
}): string {
  const own = plugin.description ?? "";
  return (plugin.signature === "built-in" && languages.get(language())?.builtIns[own]) || own;
}

/** The service's advice, with `inWindow` in place of what it says to type into a terminal. */
export function advise(advice: string, inWindow: string): string {
  if (!FOR_A_TERMINAL.test(advice)) return say(advice);
  const steps = splitSentences(advice).map((step) => (FOR_A_TERMINAL.test(step) ? inWindow : say(step)));
  return joinSentences([...new Set(steps)]);
}

export interface Explanation {
  /** A headline; any further lines are a program's output. */
  message: string;
  /** The specifics, where the headline only names the kind of thing. */
  detail?: string;
  hint: string;
}

export function explain({ code, message, hint }: ApiError): Explanation {
  const nextStep = t(`next_step_${code}`);
  // A policy's hint is its administrator's own text.
  const advice = code === "policy" && translated(hint) === null ? hint : advise(hint, nextStep);
  const kind = languages.get(language())?.errors[code];
  if (!kind) return { message, hint: code === "policy" ? hint : advice };

  const { headline, output } = splitMessage(message);
  const specifics = say(headline);
  const isEnglish = code !== "policy" && hint !== "" && advice === hint;
  return {
    message: output ? `${kind}\n${output}` : kind,
    detail: joinSentences([specifics.slice(0, -1) === kind ? "" : specifics, isEnglish ? hint : ""]),
    hint: isEnglish ? nextStep : advice,
  };
}

export function explainWarning({ code, message }: Warning): Omit<Explanation, "hint"> {
  const known = translated(message);
  if (known !== null) return { message: known };
  return { message: languages.get(language())?.warnings[code] ?? message, detail: message };
}
