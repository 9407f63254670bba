import { joinSentences, splitSentences } from "./message";

/**
 * English templates, as the Rust sources spell them, and their translations. `{name}` is kept as it is,
 * `{?name}` is translated if the catalogue knows it, and `{+name}` must be known for the template to match.
 * `[words]` are what the Rust code itself puts into a slot.
 */
export type Catalogue = Record<string, string>;

export const SLOT = /\{([?+]?)(\w+)\}/g;

/** These keep a plugin's crafted text from making a match slow. */
const LONGEST_TEXT = 1000;
const DEEPEST_NESTING = 4;

function compile([english, translation]: [string, string]) {
  const slots = [...english.matchAll(SLOT)].map(([, mark, name]) => ({ mark, name }));
  const literals = english.replace(/[[\]]/g, "").replace(SLOT, "\n").split("\n");
  const slotAfter = (position: number) => {
    // Only a slot that ends its template may run on into another sentence.
    if (position === slots.length - 1 && literals.at(-1) === "") return "(.+)";
    return literals[position] === "" ? "((?:(?![.?:] ).)+?)" : "((?:(?![.?] ).)+?)";
  };
  const source = literals
    .map((literal) => literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .reduce((before, literal, position) => before + slotAfter(position - 1) + literal);
  return {
    pattern: new RegExp(`^${source}$`),
    slots,
    translation,
    weight: literals.join("").length,
    /** Such as "the key {key}", which would take any sentence that begins with its words. */
    isOpenEnded: /[^:] \{\w+\}$/.test(english),
  };
}

/** Returns a function that translates one line, or gives null unless it knows all of it. */
export function createTranslator(catalogue: Catalogue): (text: string) => string | null {
  const templates = Object.entries(catalogue)
    .map(compile)
    .sort((a, b) => b.weight - a.weight);
  const closed = templates.filter(({ isOpenEnded }) => !isOpenEnded);

  function translate(text: string, depth: number): string | null {
    if (depth > DEEPEST_NESTING) return null;
    if (!text.endsWith(".")) return match(text, depth, templates);
    const sentence = match(text, depth, closed);
    if (sentence !== null) return sentence;
    // The service also makes a sentence of a clause, with a capital and a full stop.
    const clause = text.slice(0, -1);
    const lowered = clause.charAt(0).toLowerCase() + clause.slice(1);
    const known = match(clause, depth, closed) ?? match(lowered, depth, closed);
    return known && `${known}。`;
  }

  function match(text: string, depth: number, candidates: typeof templates): string | null {
    for (const { pattern, slots, translation } of candidates) {
      const found = pattern.exec(text)?.slice(1);
      if (!found) continue;
      const values = found.map((value, position) => {
        const mark = slots[position]?.mark;
        return mark ? (translate(value, depth + 1) ?? (mark === "?" ? value : null)) : value;
      });
      if (values.includes(null)) continue;
      return fill(translation, (name) => values[slots.findIndex((slot) => slot.name === name)] ?? "");
    }
    return null;
  }

  return (text) => {
    if (text.length > LONGEST_TEXT) return null;
    const whole = translate(text, 0);
    if (whole !== null) return whole;
    const sentences = splitSentences(text).map((sentence) => translate(sentence, 0));
    return sentences.every((sentence) => sentence !== null) ? joinSentences(sentences) : null;
  };
}

/** Fills the slots, with a space wherever that puts a Chinese character beside a Latin one. */
function fill(translation: string, valueFor: (name: string) => string): string {
  const touches = (left: string, right: string) =>
    (/\p{sc=Han}$/u.test(left) && /^[!-~]/.test(right)) ||
    (/[!-~]$/.test(left) && /^\p{sc=Han}/u.test(right));
  return translation
    .split(/\{(\w+)\}/)
    .map((piece, position) => (position % 2 ? valueFor(piece) : piece))
    .reduce((text, piece) => (touches(text, piece) ? `${text} ${piece}` : text + piece));
}
