import { t } from "@/i18n";
import { visible } from "@/text/visible";
import { withinProject } from "./project";

/** Our own words around one literal, such as a path, which a plugin may have chosen. */
export interface Phrase {
  before: string;
  literal: string;
  after: string;
}

const SLOT = "%s";

/** `words` gets what to put where the literal goes. Nothing in the literal is ever read as markup. */
export function phrase(words: (slot: string) => string, literal: string): Phrase {
  const [before = "", after] = words(SLOT).split(SLOT);
  return { before, literal: after === undefined ? "" : visible(literal), after: after ?? "" };
}

/** The same for a path, with the project in words. Those can be `short` where the project is named nearby. */
export function pathPhrase(
  words: (place: string) => string,
  path: string,
  length: "long" | "short" = "long",
): Phrase {
  const part = withinProject(path);
  if (part === null) return phrase(words, path);
  const place = (slot: string) => t(`project_${length}_${part === "" ? "whole" : "part"}`, { part: slot });
  // Chinese has a space before a literal, and none between its own words.
  return phrase((slot) => words(place(slot)).replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, ""), part);
}

export function plainText({ before, literal, after }: Phrase): string {
  return before + literal + after;
}

export function Words({ phrase: { before, literal, after } }: { phrase: Phrase }) {
  return (
    <>
      {before}
      {literal && <code>{literal}</code>}
      {after}
    </>
  );
}
