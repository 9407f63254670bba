/// <reference types="node" />

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SLOT } from "@/text/catalogue";
import { serviceWords } from "./sentences";

const CRATES = new URL("../../../src-tauri/crates/", import.meta.url);

/** The service's sources, with each string on one line and `{}` for each slot of a format. */
const rust = readdirSync(CRATES, { recursive: true, encoding: "utf8" })
  .filter((path) => /^(?!cli)\w+.src.*\.rs$/.test(path) && !path.includes("test"))
  .map((path) => readFileSync(new URL(path, CRATES), "utf8").split("mod tests {")[0])
  .join("\n")
  .replace(/^\s*\/\/.*|\\\n\s*/gm, "")
  .replaceAll('\\"', "”")
  .replace(/\{\{|\}\}|\{\w*(?::[^{}\s]*)?\}/g, (found) =>
    found === "{{" || found === "}}" ? found.slice(1) : "{}",
  );

/** Whether it is a whole string there, or a whole sentence of one. */
function isInRust(template: string): boolean {
  const text = template.replace(SLOT, "{}").replaceAll('"', "”");
  const ends = /[.?]$/.test(text) ? ['"', " ", "{}", "\\n"] : ['"'];
  return ['"', '" ', ". ", "{} "].some((start) => ends.some((end) => rust.includes(start + text + end)));
}

const templates = Object.entries(serviceWords.sentences);

test("each template is still in the Rust sources", () => {
  const gone = templates.flatMap(([english]) => {
    const insertions = [...english.matchAll(/\[([^\]]+)\]/g)].map(([, words = ""]) => words);
    const parts = [english.replace(/\[[^\]]*\]/g, "{}"), ...insertions];
    return parts.filter((part) => !isInRust(part));
  });
  expect(gone).toEqual([]);
});

test("each translation has the slots of its template", () => {
  const slots = (text: string) => [...text.matchAll(SLOT)].map(([, , name]) => name).sort();
  for (const [english, chinese] of templates) expect(slots(chinese), english).toEqual(slots(english));
});

test("each built-in plugin's description is translated", () => {
  const catalog = new URL("../../../manifests/catalog/", import.meta.url);
  const manifests = readdirSync(catalog).map((name) =>
    readFileSync(new URL(`${name}/plugin.yaml`, catalog), "utf8"),
  );
  const descriptions = manifests.map((manifest) => manifest.match(/^description: (.*)/m)?.[1]);
  expect(Object.keys(serviceWords.builtIns).sort()).toEqual(descriptions.sort());
});
