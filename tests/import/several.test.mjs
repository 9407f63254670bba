// A source with several servers: choosing among them, and one failure costing only itself.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { variable } from "../support/plugins.mjs";
import { APPROVE_UNTRUSTED, createWorld } from "../support/world.mjs";
import {
  assertVariables,
  localEntry,
  names,
  received,
  reviewOffline,
  writeConfig,
} from "./support/sources.mjs";

test("one bad entry never sinks its file", async (t) => {
  const world = createWorld(t);
  const bad = {
    pigeon: [{ type: "pigeon", url: "https://mcp.example.test" }, /pigeon/],
    itself: [{ command: "/opt/bin/plugyard", args: ["connect"] }, /leads to Plugyard/],
  };
  const entries = Object.fromEntries(Object.entries(bad).map(([name, [entry]]) => [name, entry]));
  const source = writeConfig(world, { first: localEntry(world), ...entries, last: localEntry(world) });
  const { skipped } = await world.json(["review", source]);
  assert.deepEqual(names(skipped).sort(), Object.keys(bad).sort());
  for (const { name, reason } of skipped) assert.match(reason, bad[name][1], name);
  assert.match((await world.run(["review", source])).stdout, /pigeon/);

  await world.install(source);
  assert.deepEqual(await world.installedNames(), ["first", "last"]);
});

test("foreign names become distinct plugin names, and either one chooses", async (t) => {
  const world = createWorld(t);
  const foreign = ["My Server", "my_server", "日本語", "../up", "x".repeat(40), `${"x".repeat(40)}y`];
  const source = writeConfig(
    world,
    Object.fromEntries(foreign.map((name) => [name, { command: "npx", args: ["notes"] }])),
  );
  const { plugins } = await reviewOffline(world, source);
  assert.deepEqual(
    plugins.map((plan) => plan.title),
    foreign,
  );
  assert.equal(new Set(names(plugins)).size, foreign.length);
  for (const name of names(plugins)) assert.match(name, /^[a-z0-9-]{1,32}$/);

  const chosen = await reviewOffline(world, source, ["--only", "my_server", "--only", plugins[2].name]);
  assert.deepEqual(names(chosen.plugins), names(plugins.slice(1, 3)));
  await world.fails("plugin-not-found", ["review", "--offline", source, "--only", "other"]);
  await world.fails("usage", ["review", "--offline", source, "--name", "one"]);
});

test("PLUGIN.K gives each plugin its own settings, and --only leaves the rest", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const entry = () => localEntry(world, { env: { ZONE: variable("ZONE"), API_KEY: "YOUR_KEY_HERE" } });
  const source = writeConfig(world, { one: entry(), two: entry(), three: entry() });
  assert.match(
    (await world.installFails("invalid-setting", source, ["--set", "ZONE=north"])).text,
    /PLUGIN\./,
  );
  await world.installFails("invalid-setting", source, ["--set", "four.ZONE=north"]);
  await world.installFails("invalid-setting", source, ["--set", "two.OTHER=north"]);
  await assertNothingInstalled(world);

  const settingsFor = (name) => [
    "--only",
    name,
    "--set",
    `${name}.ZONE=${name}-zone`,
    "--secret",
    `${name}.API_KEY`,
  ];
  await world.install(source, ["two", "one"].flatMap(settingsFor), { input: "two-key\none-key\n" });
  assert.deepEqual(await world.installedNames(), ["one", "two"]);
  for (const name of ["one", "two"]) {
    assertVariables((await received(world, name)).env, { ZONE: `${name}-zone`, API_KEY: `${name}-key` });
  }
});

test("one digest approves all that was reviewed, or a part of it, and nothing else", async (t) => {
  const world = createWorld(t);
  const mcpServers = { one: localEntry(world), two: localEntry(world) };
  const source = writeConfig(world, mcpServers);
  const save = (servers) => writeFileSync(source, JSON.stringify({ mcpServers: servers }));
  const { digest } = await world.json(["review", source]);
  const approve = ["install", source, "--approve", digest];

  save({ ...mcpServers, two: { ...mcpServers.two, env: { NODE_OPTIONS: "--no-warnings" } } });
  await world.fails("source-changed", approve);
  save(mcpServers);
  await world.fails("source-changed", [...approve, "--unconfined", "one"]);
  await assertNothingInstalled(world);

  assert.deepEqual(names(await world.json([...approve, "--only", "two"])), ["two"]);
  await world.json(["remove", "two", "--yes"]);
  assert.deepEqual(names(await world.json(approve)), ["one", "two"]);
});

test("one failing install is reported, and the others stay", async (t) => {
  const world = createWorld(t);
  const source = writeConfig(world, {
    before: localEntry(world),
    dying: localEntry(world, { args: ["--die-at-start"] }),
    absent: { command: "no-such-program" },
    after: localEntry(world),
  });
  const { code, stdout, stderr } = await world.run(["--json", "install", source, ...APPROVE_UNTRUSTED]);
  assert.equal(code, 1);
  assert.match(JSON.parse(stdout).error.message, /dying/);
  assert.match(stdout + stderr, /the fixture cannot start/);
  assert.match(stdout + stderr, /no-such-program/);
  assert.deepEqual(await world.installedNames(), ["after", "before"]);
});
