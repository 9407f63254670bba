import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkout } from "../../scripts/lib/paths.mjs";

const read = (path) => readFileSync(join(checkout, path), "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]).sort();

test("the troubleshooting page has each error code once, with a cause and a way out", () => {
  // Another test fails while this file differs from the Rust types.
  const [type] = read("ui/src/backend/api.generated.ts").match(/export type ErrorCode =[^;]+/);
  const rows = /^\| `([a-z-]+)` \| [^|]+ \| [^|]+ \|$/gm;
  assert.deepEqual(found(read("docs/troubleshooting.md"), rows), found(type, /"([a-z-]+)"/g));
});
