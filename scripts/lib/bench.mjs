// What the benchmarks share: a release build in a scratch home, and medians of interleaved rounds.

import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { stdoutOf } from "../../tests/support/programs.mjs";
import { cargo } from "./cargo.mjs";
import { checkout, targetFolder } from "./paths.mjs";

export const SERVER = join(checkout, "scripts/lib/bench-server.py");

/** Builds, then runs `benchmark` with a Plugyard of its own. */
export async function withRelease(benchmark) {
  cargo("build", ["--release", "--bin", "plugyard"]);
  const scratch = mkdtempSync(join(tmpdir(), "plugyard-bench-"));
  const command = [join(targetFolder, "release/plugyard"), "--home", join(scratch, "state")];
  const plugyard = async (...args) =>
    JSON.parse(await stdoutOf(command[0], [...command.slice(1), "--json", ...args]));

  function install(name, { mode = "confined", permissions = [] } = {}) {
    const folder = join(scratch, name);
    mkdirSync(folder);
    copyFileSync(SERVER, join(folder, "server.py"));
    const server = { command: "python3", args: ["server.py"], mode };
    writeFileSync(
      join(folder, "plugin.json"),
      JSON.stringify({ name, version: "1.0.0", server, permissions }),
    );
    return plugyard("install", folder, "--yes", "--allow-untrusted", "--full-access");
  }

  try {
    const { sandbox } = await plugyard("doctor");
    if (sandbox.mechanism !== "bubblewrap") throw new Error("The benchmarks need bubblewrap.");
    console.log(`${cpus().length} × ${cpus()[0].model}`);
    await benchmark({ scratch, command, plugyard, install });
  } finally {
    await plugyard("service", "stop");
    rmSync(scratch, { recursive: true });
  }
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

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

/** `kind` is `Rss` or `Pss`. */
export function mebibytes(pid, kind) {
  return (
    new RegExp(`^${kind}:\\s+(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1] / 1024
  );
}
