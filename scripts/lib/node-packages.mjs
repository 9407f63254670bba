import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { step } from "./commands.mjs";
import { checkout } from "./paths.mjs";

function packagesIn(lockFile) {
  const path = join(checkout, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/** Runs `npm ci` unless npm's own record of node_modules matches the lock. */
export function installNodePackages() {
  const installed = packagesIn("node_modules/.package-lock.json");
  const isCurrent = Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) =>
      path === "" || (installed[path] ? installed[path].version === version : optional),
  );
  if (!isCurrent) step("npm", ["ci", "--include=dev", "--prefer-offline", "--no-audit", "--no-fund"]);
}
