// What every script does first.

import { fail, isOnPath, step } from "./commands.mjs";
import { installNodePackages } from "./node-packages.mjs";
import { BUILD_PACKAGES, installSystemPackages } from "./system-packages.mjs";

export function setUp(morePackages = []) {
  if (!isOnPath("cargo")) fail("Rust is missing. Install it from https://rustup.rs, then try again.");
  installSystemPackages([...BUILD_PACKAGES, ...morePackages]);
  installNodePackages();
}

/** Comes before cargo, since the app embeds it. */
export function buildUi() {
  step("npm", ["run", "build:ui"]);
}
