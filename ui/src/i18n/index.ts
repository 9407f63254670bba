// The window's language, and its own words in that language.

import { FluentBundle, FluentNumber, FluentResource, type FluentVariable } from "@fluent/bundle";
import type { LanguageChoice } from "@/backend";
import { visible } from "@/text/visible";
import * as english from "./en";
import type { WindowMessages } from "./ids.generated";

export type Language = Exclude<LanguageChoice, "system">;
export type MessageId = keyof WindowMessages;

type Values = Record<string, string | number>;
type ValuesOf<Id extends MessageId> = [WindowMessages[Id]] extends [never]
  ? []
  : [values: Record<WindowMessages[Id], string | number>];

/** The text of a language's catalog files, by path. */
export interface Catalogs {
  windowFiles: Record<string, string>;
}

function createBundle(language: Language, files: Record<string, string>): FluentBundle {
  const bundle = new FluentBundle(language, {
    // Isolation marks are invisible characters, which would end up in copied text.
    useIsolating: false,
    functions: { GROUPED: ([number]) => new FluentNumber(Number(number?.valueOf())) },
  });
  for (const text of Object.values(files)) bundle.addResource(new FluentResource(text));
  return bundle;
}

let shown = { language: "en" as Language, window: createBundle("en", english.windowFiles) };

export const language = () => shown.language;

export function setLanguage(language: Language, catalogs: Catalogs) {
  if (language !== shown.language) shown = { language, window: createBundle(language, catalogs.windowFiles) };
}

/** A number may be a port or a process id, so it has separators only where its message asks with `GROUPED`. */
function toVariable(value: string | number): FluentVariable {
  return typeof value === "number" ? new FluentNumber(value, { useGrouping: false }) : visible(value);
}

/** One of the window's own messages. Hidden characters in a value, which may be a plugin's text, are spelled out. */
export function t<Id extends MessageId>(id: Id, ...values: ValuesOf<Id>): string;
export function t(id: string, values: Values = {}): string {
  const pattern = shown.window.getMessage(id)?.value;
  const variables = Object.entries(values).map(([name, value]) => [name, toVariable(value)] as const);
  return pattern ? shown.window.formatPattern(pattern, Object.fromEntries(variables), []) : id;
}
