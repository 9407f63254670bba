// What the benchmarks share: a release build in a scratch home, and medians of interleaved rounds.

import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { writeFiles } from "../../tests/support/files.mjs";
import { createWorld, FULL_ACCESS } from "../../tests/support/world.mjs";
import { cargo } from "./cargo.mjs";
import { fail } from "./commands.mjs";
import { checkout, targetFolder } from "./paths.mjs";

export const SERVER = join(checkout, "scripts/lib/bench-server.py");

/** `parseArgs`, with the `--binaries FOLDER` that every benchmark takes. */
export function readArguments({ options: own, allowPositionals } = {}) {
  const options = { binaries: { type: "string" }, ...own };
  try {
    return parseArgs({ options, allowPositionals });
  } catch (error) {
    const flags = Object.keys(options).map((name) => `--${name}`);
    return fail(`${error.message}\nThe options are ${flags.join(", ")}.`);
  }
}

/** The `plugyard` in the folder `binaries`, or else one that this builds. */
export function releaseProgram(binaries) {
  if (process.platform !== "linux") fail("The benchmarks need Linux.");
  if (!binaries) cargo("build", ["--release", "--bin", "plugyard"]);
  const program = resolve(binaries ?? join(targetFolder, "release"), "plugyard");
  if (!existsSync(program)) fail(`There is no ${program}.`);
  return program;
}

export const describeMachine = () => `${cpus().length} × ${cpus()[0].model}`;

/** Runs `benchmark` in a scratch home, where `program` can confine plugins. */
export async function withWorld(program, benchmark) {
  const world = createWorld(null, { asUser: true });
  world.command = [program];
  try {
    const { sandbox } = await world.json(["doctor"]);
    if (sandbox.mechanism !== "bubblewrap") throw new Error("The benchmarks need bubblewrap.");
    return await benchmark(world);
  } finally {
    await world.close();
  }
}

/** Installs a copy of `SERVER` as the plugin `name`. */
export function installServer(world, name, { mode = "confined", permissions = [], args = [] } = {}) {
  const server = { command: "python3", args: ["server.py", ...args], mode };
  const folder = writeFiles(world.folder(`sources/${name}`), {
    "server.py": readFileSync(SERVER),
    "plugin.json": JSON.stringify({ name, version: "1.0.0", server, permissions }),
  });
  return world.install(folder, mode === "host" ? FULL_ACCESS : []);
}

/** The whole of a benchmark that needs one home, and no option of its own. */
export function withRelease(benchmark) {
  return withWorld(releaseProgram(readArguments().values.binaries), (world) => {
    console.log(describeMachine());
    return benchmark({
      scratch: world.work,
      plugyard: (...args) => world.json(args),
      install: (name, options) => installServer(world, name, options),
    });
  });
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const p99 = (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.99) - 1];

/** Takes turns between the `sides`, so that all meet the same noise. Returns each one's samples. */
export async function interleave(rounds, sides, measure) {
  const samples = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) samples[index].push(await measure(side));
  }
  return samples;
}

export async function milliseconds(work) {
  const before = performance.now();
  await work();
  return performance.now() - before;
}

/** `kind` is `Rss`, `Pss` or `Pss_Anon`. */
export function mebibytes(pid, kind) {
  return (
    new RegExp(`^${kind}:\\s+(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1] / 1024
  );
}
