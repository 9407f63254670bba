// `npm run bench:gateway`: calls through `plugyard connect` to one of ten confined plugins, beside a direct connection.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { interleave, mebibytes, median, milliseconds, SERVER, withRelease } from "./lib/bench.mjs";

const ROUNDS = 9;
const PLUGINS = Array.from({ length: 10 }, (_, index) => `plugin-${index}`);
const CALLS = 2000;
const IN_FLIGHT = 32;
const BLOB_BYTES = 1e6;

function connect([program, ...args]) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const waiting = new Map();
  let lastId = 0;
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, result } = JSON.parse(line);
    if (id !== undefined && (!result || result.isError)) throw new Error(line);
    waiting.get(id)?.(result);
    waiting.delete(id);
  });
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: lastId, method, params })}\n`);
    });
  return { child, request };
}

async function timeEach(count, work) {
  const samples = [];
  while (samples.length < count) samples.push(await milliseconds(work));
  return median(samples);
}

async function measure({ command, prefix, before, meanwhile }) {
  await before?.();
  const started = performance.now();
  const { child, request } = connect(command);
  const clientInfo = { name: "bench", version: "1.0.0" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  await request("tools/list", {});
  const listed = performance.now() - started;
  await meanwhile?.();

  const call = (name, args) => request("tools/call", { name: prefix + name, arguments: args });
  const echo = () => call("echo", { text: "hi" });
  await timeEach(CALLS / 4, echo);
  const latency = await timeEach(CALLS, echo);
  const lanes = () => Promise.all(Array.from({ length: IN_FLIGHT }, () => timeEach(CALLS / 4, echo)));
  const throughput = (IN_FLIGHT * (CALLS / 4) * 1000) / (await milliseconds(lanes));
  const blob = await timeEach(21, () => call("blob", { size: BLOB_BYTES }));
  const memory = mebibytes(child.pid, "Pss");
  child.stdin.end();
  await once(child, "exit");
  return {
    "All tools listed, ms": listed,
    "Median call, ms": latency,
    "Calls a second": throughput,
    "1 MB result, ms": blob,
    memory,
  };
}

await withRelease(async ({ command, plugyard, install }) => {
  for (const name of PLUGINS) await install(name);
  // Past any shim, as Plugyard starts it.
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], {
    encoding: "utf8",
  }).trim();
  const gateway = {
    command: [...command, "connect"],
    prefix: `${PLUGINS[0]}__`,
    before: () => plugyard("service", "stop"),
    meanwhile: () => Promise.all(PLUGINS.map((name) => plugyard("start", name))),
  };
  const [direct, through] = await interleave(
    ROUNDS,
    [{ command: [python, SERVER], prefix: "" }, gateway],
    measure,
  );

  const of = (rounds, key) => median(rounds.map((round) => round[key]));
  for (const key of Object.keys(direct[0]).filter((key) => key !== "memory")) {
    const [plain, ours] = [of(direct, key), of(through, key)];
    console.log(
      `${key}: ${+plain.toPrecision(3)} direct, ${+ours.toPrecision(3)} through Plugyard (${(ours / plain).toFixed(2)}×)`,
    );
  }
  const service = mebibytes((await plugyard("service", "status")).pid, "Pss");
  console.log(`MiB PSS: service ${service.toFixed(1)}, connect ${of(through, "memory").toFixed(1)}`);
});
