// Which of many cases a run tries.

import { seeded } from "../../../scripts/lib/seeded.mjs";

const SEED = process.env.PLUGYARD_FAULT_SEED ?? "1";

/** `count` of the `cases`, one from each stretch of them. With PLUGYARD_ALL_FAULTS, every one. */
export function sample(label, cases, count) {
  if (process.env.PLUGYARD_ALL_FAULTS || cases.length <= count) return cases;
  const random = seeded(SEED, label);
  const at = (part) => cases[Math.floor(((part + random.fraction()) * cases.length) / count)];
  return Array.from({ length: count }, (_, part) => at(part));
}
