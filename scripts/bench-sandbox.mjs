// `npm run bench:sandbox`: what confinement costs, beside the same plugin in `host` mode, on a release build.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../tests/support/programs.mjs";
import { step } from "./lib/commands.mjs";
import { checkout, targetFolder } from "./lib/paths.mjs";

const STARTS = 40;
const DOWNLOADS = 15;
const MEGABYTES = 100;
const MODES = ["host", "confined"];

step("cargo", ["build", "--release", "--locked"]);
const binary = join(targetFolder, "release/plugyard");
const scratch = mkdtempSync(join(tmpdir(), "plugyard-bench-"));

async function plugyard(...args) {
  const result = await run(binary, ["--home", join(scratch, "state"), "--json", ...args]);
  if (result.code !== 0) throw new Error(result.stdout + result.stderr);
  return JSON.parse(result.stdout);
}

function install(mode, port) {
  const folder = join(scratch, mode);
  const granted = join(scratch, "granted");
  mkdirSync(folder);
  mkdirSync(granted, { recursive: true });
  copyFileSync(join(checkout, "scripts/lib/bench-server.py"), join(folder, "server.py"));
  const manifest = {
    name: mode,
    version: "1.0.0",
    server: { command: "python3", args: ["-I", "-S", "server.py"], mode },
    permissions: [{ network: `127.0.0.1:${port}` }, { write: granted }],
  };
  writeFileSync(join(folder, "plugin.json"), JSON.stringify(manifest));
  return plugyard("install", folder, "--yes", "--allow-untrusted", "--full-access");
}

/** Takes turns between the modes, so that both meet the same noise. Returns each one's median. */
async function compare(rounds, measure) {
  const samples = MODES.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, mode] of MODES.entries()) samples[index].push(await measure(mode));
  }
  return samples.map((values) => values.sort((a, b) => a - b)[values.length >> 1]);
}

async function startMilliseconds(mode) {
  await plugyard("stop", mode);
  const before = performance.now();
  await plugyard("start", mode);
  return performance.now() - before;
}

/** bubblewrap's two processes are all that stays beside the plugin. */
function helperMemory(pid) {
  const child = execFileSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).trim();
  const resident = (id) => /^Rss:\s+(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))[1] / 1024;
  return [pid, child].map(resident);
}

const payload = Buffer.alloc(MEGABYTES * 1e6);
const site = createServer((socket) => socket.end(payload)).listen(0, "127.0.0.1");
await once(site, "listening");
const { port } = site.address();
try {
  for (const mode of MODES) await install(mode, port);
  const { sandbox } = await plugyard("doctor");
  if (sandbox.mechanism !== "bubblewrap") throw new Error("This benchmark needs bubblewrap.");

  const [hostStart, confinedStart] = await compare(STARTS, startMilliseconds);
  const [direct, relayed] = await compare(DOWNLOADS, async (mode) => {
    const { structuredContent } = await plugyard("call", mode, "download", JSON.stringify({ port }));
    if (structuredContent.bytes !== payload.length) throw new Error("The download was cut short.");
    return MEGABYTES / structuredContent.seconds;
  });
  const helpers = helperMemory((await plugyard("show", "confined")).pid);

  const round = (value) => value.toFixed(1);
  console.log(`${cpus().length} × ${cpus()[0].model}`);
  console.log(`Start: ${round(hostStart)} ms in host mode, ${round(confinedStart)} ms confined`);
  console.log(`Download: ${round(direct)} MB/s direct, ${round(relayed)} MB/s confined`);
  console.log(`Helpers, resident: ${helpers.map(round).join(" and ")} MiB`);
} finally {
  await plugyard("service", "stop");
  site.close();
  rmSync(scratch, { recursive: true });
}
