// Declares the ids and variables of the window's English messages, so that `tsc` checks each use of one.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "./lib/paths.mjs";

const folder = join(checkout, "locales/en/window");
const catalog = readdirSync(folder)
  .map((file) => readFileSync(join(folder, file), "utf8"))
  .join("\n");

const fields = [...catalog.matchAll(/^([\w-]+) =(.*(?:\n .*)*)/gm)].map(([, id, text]) => {
  const variables = new Set([...text.matchAll(/\$(\w+)/g)].map(([, name]) => `"${name}"`));
  return `  "${id}": ${[...variables].join(" | ") || "never"};\n`;
});
writeFileSync(
  join(checkout, "ui/src/i18n/ids.generated.ts"),
  `export interface WindowMessages {\n${fields.join("")}}\n`,
);
