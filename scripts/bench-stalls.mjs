// `npm run bench:stalls`: a neighbour's slowest call during each kind of slow work, and the memory that is kept after it.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installPeer, tool } from "../tests/gateway/support/peer.mjs";
import { connect } from "../tests/support/clients.mjs";
import { writeFiles } from "../tests/support/files.mjs";
import { start, stdoutOf } from "../tests/support/programs.mjs";
import { until } from "../tests/support/wait.mjs";
import {
  describeMachine,
  installServer,
  mebibytes,
  milliseconds,
  readArguments,
  releaseProgram,
  withWorld,
} from "./lib/bench.mjs";

const CALL_PAUSE_MS = 5;
/** The service gives freed memory back a second after its work. */
const SETTLE_MS = 3000;
const LOCKED_MS = 3000;

/** 100 tools, with descriptions of 2,000 words that differ for each `step`. */
function longTools(step) {
  const description = (first) =>
    Array.from({ length: 2000 }, (_, n) => `w${((first + n) * step) % 3001}`).join(" ");
  return Array.from({ length: 100 }, (_, n) => tool(`tool_${n}`, { description: description(n) }));
}

/** Each prepares one kind of slow work, and returns the function that does it. */
const KINDS = {
  Nothing: () => () => sleep(SETTLE_MS),
  async "The diff of 100 long tool descriptions"(world) {
    const peer = await installPeer(world, "rewriter", { tools: longTools(7) });
    peer.set({ tools: longTools(11) });
    await world.json(["restart", "rewriter"]);
    // Reading its megabytes of output here would delay the calls that are being timed.
    const [program, ...own] = world.command;
    const command = ["-c", '"$@" > /dev/null', "sh", program, ...own, "approve", "rewriter", "--dry-run"];
    return () => stdoutOf("sh", command, { env: world.env });
  },
  "An edit of a 20 MB ~/.claude.json"(world) {
    const history = Array(100).fill({ display: "A question that was asked in this project. ".repeat(2) });
    const projects = Array.from({ length: 1600 }, (_, n) => [`/projects/${n}`, { history }]);
    const text = JSON.stringify({ projects: Object.fromEntries(projects), mcpServers: {} }, null, 2);
    writeFiles(world.home, { ".claude.json": text });
    return () => world.json(["client", "add", "claude-code", "--yes"]);
  },
  async "A change while the database is locked"(world) {
    await installServer(world, "other");
    const holder = start("sqlite3", [join(world.state, "plugyard.db")], { env: world.env, input: null });
    holder.child.stdin.write("BEGIN IMMEDIATE; SELECT 'locked';\n");
    await until("the database is locked", () => holder.output.stdout.includes("locked"));
    const release = () => sleep(LOCKED_MS).then(() => holder.child.stdin.end());
    return () => Promise.all([world.json(["disable", "other"]), release()]);
  },
  "The review of repomix from npm": (world) => () => world.json(["review", "npm:repomix@1.14.0"]),
};

await withWorld(releaseProgram(readArguments().values.binaries), async (world) => {
  console.log(describeMachine());
  await installServer(world, "neighbour");
  const client = await connect(world, { program: world.command[0], args: ["--plugin", "neighbour"] });
  const call = () => client.callTool({ name: "echo", arguments: { text: "hello" } });
  const pid = await world.servicePid();
  const settledMemory = () => sleep(SETTLE_MS).then(() => mebibytes(pid, "Pss_Anon"));
  await call();

  for (const [name, prepare] of Object.entries(KINDS)) {
    const work = await prepare(world);
    const before = await settledMemory();
    let [slowest, isWorking] = [0, true];
    const working = milliseconds(work).finally(() => {
      isWorking = false;
    });
    while (isWorking) {
      slowest = Math.max(slowest, await milliseconds(call));
      await sleep(CALL_PAUSE_MS);
    }
    const [seconds, kept] = [(await working) / 1000, (await settledMemory()) - before];
    console.log(
      `${name} (${seconds.toFixed(1)} s): slowest call ${slowest.toFixed(0)} ms, ${kept.toFixed(1)} MiB kept`,
    );
  }
});
