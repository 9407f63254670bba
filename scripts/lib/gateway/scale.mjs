// How Plugyard's costs grow with the plugins, the tools and the clients, one of them at a time.

import { installServer, interleave, mebibytes, median, withWorld } from "../bench.mjs";
import { BenchClient } from "./client.mjs";
import { callsPerSecond, timeEach } from "./phases.mjs";
import { factor, figure, medians, printHeading, printTable, verdict } from "./report.mjs";

const BASE = { plugins: 10, tools: 500, clients: 2 };
const GROWN = { plugins: 100, tools: 5000, clients: 20 };
/** At every size the calls go to this many plugins, so that the servers' share stays the same. */
const CALLED_PLUGINS = 10;

const LISTS = { ms: 300, atLeast: 5 };
const WARM_UP = { ms: 200 };
const ONE_BY_ONE = { ms: 600, atLeast: 20 };
const AT_ONCE = { ms: 800, inFlight: 40 };

const ROWS = [
  { key: "cold", title: "All tools listed to every client, service not yet running, ms" },
  { key: "warm", title: "`tools/list` again, by every client at once, ms" },
  { key: "p50", title: "A call, p50, ms" },
  { key: "throughput", title: `Calls a second, ${AT_ONCE.inFlight} in flight in all`, isRate: true },
  { key: "service", title: "The service's PSS, MiB" },
  // Each `connect` takes over a share of the binary's pages, which lowers the service's PSS.
  { key: "anonymous", title: "Of that, heap and stacks, MiB" },
];

export async function benchScale({ program, rounds = 3 }) {
  const varied = Object.keys(GROWN);
  const sizes = [BASE, ...varied.map((what) => ({ ...BASE, [what]: GROWN[what] }))];
  const samples = await withWorlds(program, sizes.length, async (worlds) => {
    const sides = [];
    for (const [index, size] of sizes.entries()) sides.push(await prepare(worlds[index], size));
    return interleave(rounds, sides, measure);
  });
  const [base, ...grown] = samples.map(medians);

  printHeading(
    "Scale",
    `From ${BASE.plugins} running plugins, ${BASE.tools} tools in all and ${BASE.clients} clients, one thing grows. ` +
      `For calls a second, the cost is the time for each.\nMedians of ${rounds} interleaved rounds.`,
  );
  for (const [index, what] of varied.entries()) printGrowth(what, base, grown[index]);
}

function withWorlds(program, count, benchmark, worlds = []) {
  if (worlds.length === count) return benchmark(worlds);
  return withWorld(program, (world) => withWorlds(program, count, benchmark, [...worlds, world]));
}

async function prepare(world, size) {
  const plugins = Array.from({ length: size.plugins }, (_, index) => `plugin-${index}`);
  const toolsEach = size.tools / size.plugins;
  for (const name of plugins) await installServer(world, name, { args: [name, String(toolsEach)] });
  await world.json(["service", "stop"]);
  const own = ["echo", ...Array.from({ length: toolsEach - 1 }, (_, index) => `search_${index + 1}`)];
  return {
    world,
    size,
    tools: plugins.flatMap((plugin) => own.map((tool) => `${plugin}__${tool}`)),
    echoes: plugins.map((plugin) => `${plugin}__echo`),
  };
}

async function measure({ world, size, tools, echoes }) {
  const began = performance.now();
  const command = [...world.command, "connect"];
  const clients = Array.from({ length: size.clients }, () => new BenchClient(world, { command }));
  const everyClient = (work) => Promise.all(clients.map(work));
  await everyClient((client) => client.greet().then(() => client.list(tools)));
  const cold = performance.now() - began;
  // A plugin starts at its first call.
  for (const name of echoes) await clients[0].echo(name);
  const warm = await timeEach(LISTS, () => everyClient((client) => client.list(tools)));

  const called = echoes.filter((_, index) => index % (size.plugins / CALLED_PLUGINS) === 0);
  const echo = (turn) => clients[turn % clients.length].echo(called[turn % called.length]);
  let turn = 0;
  await timeEach(WARM_UP, () => echo(turn++));
  const times = await timeEach(ONE_BY_ONE, () => echo(turn++));
  const throughput = await callsPerSecond(AT_ONCE, echo);

  const pid = await world.servicePid();
  const memory = { service: mebibytes(pid, "Pss"), anonymous: mebibytes(pid, "Pss_Anon") };
  await everyClient((client) => client.close());
  await world.json(["service", "stop"]);
  return { cold, warm: median(warm), p50: median(times), throughput, ...memory };
}

function printGrowth(what, base, grown) {
  const work = GROWN[what] / BASE[what];
  printTable(
    ["", `${figure(BASE[what])} ${what}`, `${figure(GROWN[what])} ${what}`, "Cost", "Work", "Aim"],
    ROWS.map(({ key, title, isRate }) => {
      const cost = isRate ? base[key] / grown[key] : grown[key] / base[key];
      const aim = verdict("No faster than the work", cost <= work);
      return [title, figure(base[key]), figure(grown[key]), factor(cost), factor(work), aim];
    }),
  );
}
