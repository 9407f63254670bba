// The Tauri CLI, and the settings in packaging/ that only bundling gives it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, step } from "./commands.mjs";
import { checkout } from "./paths.mjs";

const CLI = join(checkout, "node_modules/@tauri-apps/cli");
const APP_CONFIG = join(checkout, "src-tauri/tauri.conf.json");
const SYSTEMS = { linux: "linux", darwin: "macos", win32: "windows" };

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Not through npx, whose shell on Windows would take JSON arguments apart. */
export function tauri(args, options) {
  step(process.execPath, [join(CLI, "tauri.js"), ...args], options);
}

/** What goes over the app's configuration, in order. Paths in them start at src-tauri. */
export function configFiles(platform) {
  const system = SYSTEMS[platform] ?? fail(`There is no installer for ${platform}.`);
  return ["common", system].map((name) => join(checkout, "packaging", `${name}.json`));
}

/** Checks every system's settings against the CLI's schema, since the CLI reads only this system's. */
export async function checkConfigs() {
  // Loaded late, since set-up may only just have installed it.
  const { Ajv } = await import("ajv");
  const ajv = new Ajv({ allErrors: true, strict: false, validateFormats: false, unicodeRegExp: false });
  const isValid = ajv.compile(readJson(join(CLI, "config.schema.json")));
  for (const file of new Set(Object.keys(SYSTEMS).flatMap(configFiles))) {
    if (!isValid({ ...readJson(APP_CONFIG), ...readJson(file) })) {
      fail(`${file} does not fit Tauri's schema:\n${JSON.stringify(isValid.errors, null, 2)}`);
    }
  }
}
