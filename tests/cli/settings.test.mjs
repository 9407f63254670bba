// Settings: their types, and what changing one may and may not do.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixturePlugin, variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";

test("a plugin that lacks a setting installs as needs-setup, and starts once it has it", async (t) => {
  const world = createWorld(t);
  const installed = await world.install(
    fixturePlugin(world, { config: [{ name: "REGION", required: true }] }),
  );
  assert.equal(installed.state, "needs-setup");
  assert.match(installed.reason + installed.next_step, /REGION/);
  await world.fails("needs-setup", ["start", "fixture"]);

  const configured = await world.json(["config", "fixture", "--set", "REGION=north"]);
  assert.deepEqual([configured.state, configured.tool_count > 0], ["ready", true]);
  assert.equal((await world.report()).env.REGION, "north");
});

test("a change reaches a running plugin, and --unset brings back the default", async (t) => {
  const world = createWorld(t);
  await world.install(fixturePlugin(world, { config: [{ name: "REGION", default: "south" }] }));
  assert.equal((await world.report()).env.REGION, "south");
  await world.json(["config", "fixture", "--set", "REGION=north"]);
  assert.equal((await world.report()).env.REGION, "north");
  await world.json(["config", "fixture", "--unset", "REGION"]);
  assert.equal((await world.report()).env.REGION, "south");
});

test("a value that does not fit is refused, and the rest is not saved", async (t) => {
  const world = createWorld(t);
  const config = [
    { name: "NOTE" },
    { name: "PORT", type: "number" },
    { name: "DEBUG", type: "boolean" },
    { name: "SIZE", type: "choice", choices: ["s", "m"] },
  ];
  const source = fixturePlugin(world, { config });
  await world.installFails("invalid-setting", source, ["--set", "PORT=many"]);
  await world.install(source);
  const cases = { "PORT=many": /number/, "DEBUG=maybe": /true/, "SIZE=xl": /s, m/, "PROT=1": /PORT/ };
  for (const [value, cause] of Object.entries(cases)) {
    const error = await world.fails("invalid-setting", [
      "config",
      "fixture",
      "--set",
      "NOTE=x",
      "--set",
      value,
    ]);
    assert.match(error.text, cause);
  }
  assert.ok((await world.json(["config", "fixture"])).config.every((setting) => !setting.is_set));
});

test("a value that widens a grant needs --yes, and one that narrows it does not", async (t) => {
  const world = createWorld(t);
  const [one, two] = [world.folder("work/one"), world.folder("work/two")];
  const source = fixturePlugin(world, {
    config: [{ name: "FOLDERS", type: "directory", multiple: true, required: true }],
    permissions: [{ read: variable("FOLDERS") }],
  });
  await world.install(source, ["--set", "FOLDERS=./one"]);
  const both = ["config", "fixture", "--set", `FOLDERS=${one}`, "--set", `FOLDERS=${two}`];
  const error = await world.fails("approval-needed", both);
  assert.ok(error.text.includes("--yes") && error.text.includes(two), error.text);
  assert.deepEqual((await world.json(["show", "fixture"])).permissions, [{ read: one }]);
  assert.deepEqual((await world.json([...both, "--yes"])).permissions, [{ read: one }, { read: two }]);
  const narrowed = await world.json(["config", "fixture", "--set", `FOLDERS=${two}`]);
  assert.deepEqual(narrowed.permissions, [{ read: two }]);
});

test("a value with which the plugin cannot start is not saved", async (t) => {
  const world = createWorld(t);
  const source = fixturePlugin(world, { args: [variable("FLAG")], config: [{ name: "FLAG" }] });
  await world.install(source, ["--set", "FLAG=--label=good"]);
  await world.fails("start-failed", ["config", "fixture", "--set", "FLAG=--die-at-start"]);
  assert.equal((await world.report()).label, "good");
});

test("an undeclared name is read from the environment only on request, and only once", async (t) => {
  const world = createWorld(t, { env: { TEAM: "from the shell" } });
  const source = fixturePlugin(world, { args: [`--label=${variable("TEAM")}`] });
  const review = await world.review(source);
  assert.deepEqual([review.config[0].declared, review.config[0].in_environment], [false, true]);
  assert.equal((await world.install(source)).state, "needs-setup");

  await world.install(source, ["--from-env", "TEAM"]);
  world.env.TEAM = "changed since";
  await world.restartService();
  assert.equal((await world.report()).label, "from the shell");
});
