// `npm run soak -- [--seed N] [--calls N] [--clients N] [--minutes N] [--binaries FOLDER]`
// Without `--binaries` it makes a release build first.

import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { cargo } from "./lib/cargo.mjs";
import { fail, say } from "./lib/commands.mjs";
import { targetFolder } from "./lib/paths.mjs";
import { runSoak } from "./lib/soak/soak.mjs";

const DEFAULTS = { seed: randomInt(1, 1_000_000), calls: 100_000, clients: 20, minutes: 20 };

function readOptions() {
  const names = [...Object.keys(DEFAULTS), "binaries"];
  const options = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  try {
    const { binaries, ...given } = parseArgs({ options }).values;
    const numbers = Object.entries(given).map(([name, text]) => {
      if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a whole number above 0.`);
      return [name, Number(text)];
    });
    return { binaries, ...DEFAULTS, ...Object.fromEntries(numbers) };
  } catch (error) {
    return fail(`${error.message}\nThe options are ${names.map((name) => `--${name}`).join(", ")}.`);
  }
}

const { binaries, ...options } = readOptions();
if (process.platform !== "linux") fail("The soak needs Linux.");
if (!binaries) cargo("build", ["--release", "--bin", "plugyard"]);
const program = resolve(binaries ?? join(targetFolder, "release"), "plugyard");
if (!existsSync(program)) fail(`There is no ${program}.`);

say(`Seed ${options.seed}: ${options.clients} clients, ${options.calls} calls.`);
const began = Date.now();
const { faults, answered, failed, longestWaitMs, disturbances, growth } = await runSoak({
  ...options,
  command: [program],
  onRound: ({ moment, answered }, { memory, descriptors }) =>
    say(`${moment}: ${answered} answers, ${memory} MiB, ${descriptors} descriptors`),
});

const change = (kind) => (growth ? `${growth[kind].warm} after warm-up, ${growth[kind].end} at the end` : "");
const done = Object.entries(disturbances).map(([name, count]) => `${name} ×${count}`);
console.log(`
Checked answers   ${answered}, in ${Math.round((Date.now() - began) / 1000)} s
Error answers     ${failed}
Longest wait      ${longestWaitMs} ms
Disturbances      ${done.join(", ")}
Heap, in MiB      ${change("memory")}
Descriptors       ${change("descriptors")}`);

const lines = Object.entries(faults).flatMap(([kind, examples]) =>
  examples.map((text) => `${kind}: ${text}`),
);
if (lines.length > 0)
  fail(`${lines.join("\n")}\n\nThe soak failed. \`--seed ${options.seed}\` repeats its plan.`);
console.log("\nNo fault was found.");
