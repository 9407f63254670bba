// From a client's launch to the first answer of a real npm server: through Plugyard, and by `npx -y`.

import { interleave, median, withWorld } from "../bench.mjs";
import { BenchClient } from "./client.mjs";
import { factor, figure, printHeading, printTable, verdict } from "./report.mjs";

const PACKAGE = "@modelcontextprotocol/server-everything@2026.8.31";
const PLUGIN = "everything";

export function benchStart({ program, rounds = 7 }) {
  return withWorld(program, async (world) => {
    await world.install(`npm:${PACKAGE}`, ["--name", PLUGIN]);
    const sides = sidesIn(world);
    // This fills npx's cache, and the system's with each side's files.
    for (const side of sides) await measure(world, side);
    const [npx, ...ours] = (await interleave(rounds, sides, (side) => measure(world, side))).map(median);

    printHeading(
      "Start",
      `From the launch to the first answered call of ${PACKAGE}, which Plugyard confines.\n` +
        `Medians of ${rounds} interleaved rounds.`,
    );
    printTable(
      ["", "Time, ms", "To npx", "Aim"],
      [
        [sides[0].title, figure(npx)],
        ...ours.map((time, index) => [
          sides[index + 1].title,
          figure(time),
          factor(time / npx),
          verdict("No slower", time <= npx),
        ]),
      ],
    );
  });
}

function sidesIn(world) {
  const stopService = () => world.json(["service", "stop"]);
  const plugyard = { command: [...world.command, "connect"], tool: `${PLUGIN}__echo` };
  return [
    {
      title: "A warm `npx -y`",
      command: ["npx", "-y", PACKAGE],
      env: { npm_config_cache: world.folder("npx-cache"), npm_config_update_notifier: "false" },
      tool: "echo",
      prepare: stopService,
    },
    { title: "Plugyard, with the service not yet running", ...plugyard, prepare: stopService },
    {
      title: "Plugyard, with the service running",
      ...plugyard,
      async prepare() {
        await world.json(["stop", PLUGIN]);
        await world.untilState(PLUGIN, "ready");
      },
    },
  ];
}

async function measure(world, side) {
  await side.prepare();
  const began = performance.now();
  const client = new BenchClient(world, side);
  await client.greet();
  await client.list([side.tool]);
  await client.call(side.tool, { message: "hi" }, "Echo: hi");
  const time = performance.now() - began;
  await client.close();
  return time;
}
