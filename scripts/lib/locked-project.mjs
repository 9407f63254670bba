import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { step } from "./commands.mjs";

const LOCK = "package-lock.json";

/** Installs a copy of the npm project in `pinned`, unless `installed` has that lock already. */
export function installLockedProject(pinned, installed, options) {
  // npm writes its own record last, so an install that was cut short has none.
  const isWhole = existsSync(join(installed, "node_modules/.package-lock.json"));
  if (isWhole && readFileSync(join(installed, LOCK)).equals(readFileSync(join(pinned, LOCK)))) return;
  rmSync(installed, { recursive: true, force: true });
  cpSync(pinned, installed, { recursive: true });
  // `npm test` hands down this project's strictness, and these ask for a newer Node than the tests need.
  step("npm", ["ci", "--ignore-scripts", "--engine-strict=false", "--prefix", installed], options);
}
