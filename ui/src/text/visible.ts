const HIDDEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
// The first group holds what is harmless: an emoji's presentation selector, and in prose, its layout.
const IN_LINE = new RegExp(String.raw`(\p{Extended_Pictographic}\uFE0F)|${HIDDEN}`, "gu");
const IN_PROSE = new RegExp(String.raw`(\p{Extended_Pictographic}\uFE0F|\r?\n|\t)|${HIDDEN}`, "gu");
const NAMES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out control, bidirectional and invisible characters, so that text cannot pass for other text. */
export function visible(text: string): string {
  return text.replace(IN_LINE, spell);
}

/** The same, but line breaks and tabs keep their meaning. */
export function visibleLines(text: string): string {
  return text.replace(IN_PROSE, spell);
}

function spell(found: string, harmless: string | undefined): string {
  const code = (found.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return harmless ?? `‹${NAMES[found] ?? `U+${code}`}›`;
}
