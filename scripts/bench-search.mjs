// `npm run bench:search [-- --binaries FOLDER]`: how long a search takes in a copy of a large registry.

import { createConnection } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { generateRows, startRegistry } from "../tests/catalogs/support/registry.mjs";
import { createWorld } from "../tests/support/world.mjs";
import {
  describeMachine,
  interleave,
  median,
  milliseconds,
  p99,
  readArguments,
  releaseProgram,
} from "./lib/bench.mjs";

const ENTRIES = 25_000;
const ROUNDS = 100;
const LIMIT = 50;
const SEARCHES = {
  "One letter": ["m", "s", "o", "w"],
  "Short prefix": ["ma", "se", "pos", "own"],
  "Common word": ["server", "data", "weather", "tools"],
  "Several common words": ["mcp server", "query postgres data", "search your calendar"],
  "Rare word": ["mark17x", "mark12345x", "owner24999"],
};

/** One connection for all calls, so that no process start is measured. */
async function connectToService(world) {
  const { version } = await world.json(["service", "status"]);
  const socket = createConnection(join(world.state, "run/service.sock"));
  world.defer(() => socket.destroy());
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  async function exchange(message) {
    socket.write(`${JSON.stringify(message)}\n`);
    return JSON.parse((await lines.next()).value);
  }
  await exchange({ version, role: { kind: "control" } });
  return exchange;
}

const program = releaseProgram(readArguments().values.binaries);
const world = createWorld();
world.command = [program];

try {
  const registry = await startRegistry(world, generateRows(ENTRIES));
  const { plugin_count } = await registry.sync();
  if (plugin_count !== ENTRIES) throw new Error(`Only ${plugin_count} entries were copied.`);
  registry.stop();

  const exchange = await connectToService(world);
  const texts = Object.values(SEARCHES).flat();
  const samples = await interleave(ROUNDS, texts, (text) =>
    milliseconds(async () => {
      const { reply } = await exchange({ method: "catalog.search", params: { text, limit: LIMIT } });
      if (!reply?.some(({ catalog }) => catalog === "registry")) throw new Error(`"${text}" found no entry.`);
    }),
  );

  console.log(describeMachine());
  console.log(`${ENTRIES} entries, up to ${LIMIT} results`);
  for (const [kind, own] of Object.entries(SEARCHES)) {
    const times = own.flatMap((text) => samples[texts.indexOf(text)]);
    console.log(`${kind}, ms: ${median(times).toFixed(1)} median, ${p99(times).toFixed(1)} p99`);
  }
} finally {
  await world.close();
}
