import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { step } from "./commands.mjs";
import { checkout, targetFolder } from "./paths.mjs";

/** Always the whole workspace: another selection unifies other features, and builds dependencies again. */
export function cargo(command, args = [], options = {}) {
  claimTargetFolder();
  step("cargo", [command, "--workspace", "--locked", ...args], options);
}

/**
 * Cargo goes by modification time, so in a shared target folder it would take another checkout's newer
 * build for this one's. Touching the sources rebuilds the workspace's crates and keeps the dependencies.
 */
function claimTargetFolder() {
  const record = join(targetFolder, "last-checkout");
  if (existsSync(record) && readFileSync(record, "utf8") === checkout) return;
  const now = new Date();
  for (const folder of ["src-tauri", "tests"].map((name) => join(checkout, name))) {
    const sources = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".rs"));
    for (const path of sources) utimesSync(join(folder, path), now, now);
  }
  mkdirSync(targetFolder, { recursive: true });
  writeFileSync(record, checkout);
}
