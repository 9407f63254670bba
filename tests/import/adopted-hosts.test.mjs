// An adopted server keeps the hosts that it evidently needs. One that no client runs yet gets none unasked.

import assert from "node:assert/strict";
import { test } from "node:test";
import { callThrough } from "../clients/support/entries.mjs";
import { entriesOf, writeEntries } from "../clients/support/formats.mjs";
import { assertAdopts, localServer } from "../clients/support/servers.mjs";
import { PROBE_SOURCE } from "../sandbox/support/probe.mjs";
import { startEcho } from "../sandbox/support/servers.mjs";
import { writeFiles } from "../support/files.mjs";
import { createWorld, warningCodes } from "../support/world.mjs";

const hostsOf = ({ permissions }) => permissions.flatMap((one) => one.network ?? one.private_network ?? []);

test("the review proposes its API, its clusters, or the web for a page reader", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { ".kube/config": "clusters:\n- cluster:\n    server: https://10.0.0.9:6443\n" });
  const entries = {
    weather: localServer(world, "weather", { prelude: '// "https://api.weather.invalid/points"' }),
    cluster: localServer(world, "cluster", { prelude: "// kubectl" }),
    fetch: localServer(world, "fetch"),
    notes: localServer(world, "notes"),
  };
  entries["fetch-local"] = localServer(world, "fetch-local");
  entries["fetch-local"].args.push("--allow-private-ips");
  writeEntries(world, "cursor", entries);
  const { plugins } = await world.json(["adopt", "--dry-run"]);
  assert.deepEqual(Object.fromEntries(plugins.map((plan) => [plan.name, hostsOf(plan)])), {
    weather: ["api.weather.invalid"],
    cluster: ["10.0.0.9:6443"],
    fetch: ["*"],
    "fetch-local": ["*", "localhost:*"],
    notes: [],
  });
  const pasted = await world.json(["review", JSON.stringify({ mcpServers: entries })]);
  assert.deepEqual(pasted.plugins.flatMap(hostsOf), []);
});

test("a browser reaches a page on localhost, and the review warns of that", async (t) => {
  const world = createWorld(t);
  const echo = await startEcho(world);
  const script = `${writeFiles(world.folder("home/browser"), { "server.mjs": PROBE_SOURCE })}/server.mjs`;
  writeEntries(world, "cursor", { browser: { command: "node", args: [script] } });
  const [plan] = (await world.json(["adopt", "--dry-run"])).plugins;
  assert.deepEqual(hostsOf(plan), ["*", "localhost:*"]);
  assert.equal(warningCodes(plan).filter((code) => code === "any-host").length, 2);

  await assertAdopts(world, ["browser"]);
  assert.equal(await callThrough(world, entriesOf(world, "cursor").browser, "tcp", echo.at()), '"hello"');
});
