// Which of many cases a run tries. Each commit tries others, so that together they come to try them all.

import { spawnSync } from "node:child_process";
import { seeded } from "../../../scripts/lib/seeded.mjs";

function commit() {
  const git = spawnSync("git", ["rev-parse", "--short=12", "HEAD"], { cwd: new URL(".", import.meta.url) });
  return git.status === 0 ? `${git.stdout}`.trim() : undefined;
}

const SEED = process.env.PLUGYARD_FAULT_SEED ?? commit() ?? "1";

/** `count` of the `cases`, one from each stretch of them. With PLUGYARD_ALL_FAULTS, every one. */
export function sample(t, cases, count) {
  if (process.env.PLUGYARD_ALL_FAULTS || cases.length <= count) return cases;
  t.diagnostic(`to try the same cases again, set PLUGYARD_FAULT_SEED=${SEED}`);
  const random = seeded(SEED, t.name);
  const at = (part) => cases[Math.floor(((part + random.fraction()) * cases.length) / count)];
  return Array.from({ length: count }, (_, part) => at(part));
}
