// `npm run lint`: formatting, lints and types, for Rust, TypeScript and the release settings. The quickest come first.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { lintWorkflows } from "./lib/actionlint.mjs";
import { checkConfigs } from "./lib/bundle-config.mjs";
import { cargo } from "./lib/cargo.mjs";
import { step } from "./lib/commands.mjs";
import { checkLayers } from "./lib/layers.mjs";
import { checkout, targetFolder } from "./lib/paths.mjs";
import { buildUi, setUp } from "./lib/setup.mjs";

setUp();
// A workspace of its own, which the other commands do not reach.
const example = ["--manifest-path", "examples/reference-plugin/Cargo.toml"];
const target = ["--target-dir", join(targetFolder, "examples")];

await checkConfigs();
lintWorkflows();
checkLayers();
step("npx", ["biome", "ci", "."]);
step("cargo", ["fmt", ...example, "--check"]);
step("cargo", ["fmt", "--all", "--check"]);
step("cargo", ["clippy", ...example, ...target, "--locked", "--all-targets", "--", "-D", "warnings"]);
step("npm", ["run", "check:ui"]);
if (!existsSync(join(checkout, "ui/dist"))) buildUi();
cargo("clippy", ["--all-targets", "--features", "plugyard-fuzz/targets", "--", "-D", "warnings"]);
