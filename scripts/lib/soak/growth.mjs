// Whether one service's memory and descriptors stay flat.

import { readdirSync } from "node:fs";
import { mebibytes, median } from "../bench.mjs";

/** The allocator keeps some of what a burst needed, and SQLite opens its journal now and then. */
const ALLOWED = { memory: 3, descriptors: 2 };

/** Memory is in MiB, without the program's own pages, which the system loads and drops as it likes. */
export function measure(pid) {
  const memory = Number(mebibytes(pid, "Anonymous").toFixed(1));
  return { pid, memory, descriptors: readdirSync(`/proc/${pid}/fd`).length };
}

/** Compares the medians of the first and the last third, so that neither the warm-up nor one burst decides. */
export function judgeGrowth(samples, findings) {
  const third = Math.floor(samples.length / 3);
  if (third === 0) return findings.add("unfinished", "Too few rounds ran to judge growth.");
  if (new Set(samples.map(({ pid }) => pid)).size > 1) findings.add("failed", "The service died by itself.");
  const growth = {};
  for (const [kind, allowed] of Object.entries(ALLOWED)) {
    const values = samples.map((sample) => sample[kind]);
    const [warm, end] = [median(values.slice(0, third)), median(values.slice(-third))];
    if (end - warm > allowed) findings.add(kind, `grew from ${warm} to ${end}: ${values.join(" ")}`);
    growth[kind] = { warm, end };
  }
  return growth;
}
