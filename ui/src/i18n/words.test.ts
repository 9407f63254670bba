import { expect, test } from "vitest";
import { en } from "./en";
import { words as chinese } from "./zh-CN";

function flatten(words: object, prefix = ""): [string, string][] {
  return Object.entries(words).flatMap(([key, value]): [string, string][] =>
    typeof value === "string" ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
}

const placeholders = (text = "") => [...new Set(text.match(/\{\{.*?\}\}|\$t\(.*?\)/g))].sort();

test("each Chinese text has the placeholders of its English one", () => {
  const english = new Map(flatten(en));
  for (const [key, text] of flatten(chinese))
    expect(placeholders(text), key).toEqual(placeholders(english.get(key)));
});

test("Chinese has full-width punctuation, and a space beside a Latin word", () => {
  const cramped = /\p{sc=Han}[A-Za-z0-9,.;:?!(]|[A-Za-z0-9,;?!)]\p{sc=Han}/u;
  expect(flatten(chinese).filter(([, text]) => cramped.test(text))).toEqual([]);
});
