// `npm run lint`: formatting, lints and types, for Rust and TypeScript.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { cargo } from "./lib/cargo.mjs";
import { step } from "./lib/commands.mjs";
import { checkout } from "./lib/paths.mjs";
import { buildUi, setUp } from "./lib/setup.mjs";

setUp();
step("cargo", ["fmt", "--all", "--check"]);
step("npx", ["biome", "ci", "."]);
step("npx", ["tsc", "--noEmit", "-p", "ui"]);
if (!existsSync(join(checkout, "ui/dist"))) buildUi();
cargo("clippy", ["--all-targets", "--", "-D", "warnings"]);
