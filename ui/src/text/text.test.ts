import { expect, test } from "vitest";
import { matches } from "./search";
import { shellLine } from "./shell";
import { visible, visibleLines } from "./visible";

test("control, bidirectional and invisible characters are spelled out", () => {
  expect(visible("a\x1b[2J\u202eb\u200b\u3164\u{e0041}\n")).toBe(
    "a‹U+001B›[2J‹U+202E›b‹U+200B›‹U+3164›‹U+E0041›‹\\n›",
  );
});

test("ordinary text in any script is left alone", () => {
  expect(visible("café 文件 שלום ⚠\ufe0f")).toBe("café 文件 שלום ⚠\ufe0f");
});

test("an emoji cannot carry a run of variation selectors", () => {
  expect(visible("⚠\ufe0f\ufe0f\ufe01")).toBe("⚠\ufe0f‹U+FE0F›‹U+FE01›");
});

test("prose keeps its line breaks, but not a lone carriage return", () => {
  expect(visibleLines("a\r\n\tb\rc")).toBe("a\r\n\tb‹\\r›c");
});

test("a copied command keeps each argument whole", () => {
  expect(shellLine(["/bin/node", "--x=1", "a b", "", "it's", "$HOME"])).toBe(
    String.raw`/bin/node --x=1 'a b' '' 'it'\''s' '$HOME'`,
  );
});

test("search needs every word, in any order and case", () => {
  expect(matches(" SEARCH git", ["github", null, "Code search"])).toBe(true);
  expect(matches("git lab", ["github", null])).toBe(false);
});
