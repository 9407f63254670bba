// `npm test`: sets up, builds and runs every test.
// `npm test -- secrets window/` runs only the whole-product tests whose path holds one of those words.
// Options, such as `--test-name-pattern=vault`, go to Node's test runner.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { installAiClients } from "./lib/ai-clients.mjs";
import { cargo } from "./lib/cargo.mjs";
import { fail, say, step } from "./lib/commands.mjs";
import { installConformanceSuite } from "./lib/conformance.mjs";
import { checkout } from "./lib/paths.mjs";
import { installPythonSdks } from "./lib/python-sdk.mjs";
import { buildUi, setUp } from "./lib/setup.mjs";
import { TEST_PACKAGES } from "./lib/system-packages.mjs";
import { installUv } from "./lib/uv.mjs";

const args = process.argv.slice(2);
const options = args.filter((argument) => argument.startsWith("--"));
const words = args.filter((argument) => !argument.startsWith("--"));

const files = readdirSync(join(checkout, "tests"), { recursive: true })
  .map((path) => `tests/${path}`)
  .filter((path) => path.endsWith(".test.mjs"))
  .filter((path) => words.length === 0 || words.some((word) => path.includes(word)))
  .sort();
if (files.length === 0) fail(`No test file's path holds: ${words.join(", ")}`);
const isChosen = (folder) => files.some((path) => path.startsWith(folder));

setUp(TEST_PACKAGES);
buildUi();
cargo("build");
if (args.length === 0) {
  cargo("test");
  step("npx", ["vitest", "run", "--root", "ui"]);
}
if (process.platform === "linux") {
  installUv();
  if (isChosen("tests/transports/")) installPythonSdks();
  if (isChosen("tests/conformance/")) installConformanceSuite();
  const useAiClients = ["clients", "compatibility", "faults", "import", "window"];
  if (useAiClients.some((name) => isChosen(`tests/${name}/`))) installAiClients();
  step("node", ["--test", "--test-concurrency=2", "--test-reporter=spec", ...options, ...files]);
} else {
  say("\nThe whole-product tests were not run: they need Linux.");
}
