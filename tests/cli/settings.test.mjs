// Settings: their types, and what changing one may and may not do.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fixturePlugin, variable } from "../support/plugins.mjs";
import { onTerminal } from "../support/terminal.mjs";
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
  const config = [{ name: "NOTE" }, { name: "PORT", type: "number" }];
  const source = fixturePlugin(world, { config });
  await world.installFails("invalid-setting", source, ["--set", "PORT=many"]);
  await world.install(source);
  const both = ["config", "fixture", "--set", "NOTE=x", "--set", "PORT=many"];
  assert.match((await world.fails("invalid-setting", both)).text, /number/);
  const saved = (await world.json(["config", "fixture"])).config.map(({ is_set }) => is_set);
  assert.deepEqual(saved, [false, false]);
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

test("a revoked folder is asked for again once it is put back into its setting", async (t) => {
  const world = createWorld(t);
  const [one, two, three] = ["one", "two", "three"].map((name) => world.folder(name));
  const source = fixturePlugin(world, {
    config: [{ name: "FOLDERS", type: "directory", multiple: true }],
    permissions: [{ read: variable("FOLDERS") }],
  });
  const set = (...folders) => [
    "config",
    "fixture",
    ...folders.flatMap((path) => ["--set", `FOLDERS=${path}`]),
  ];
  const granted = async (args) => (await world.json(args)).permissions.map(({ read }) => read);
  await world.install(source, set(one, two).slice(2));
  await world.json(["revoke", "fixture", "read", one]);
  assert.deepEqual(await granted([...set(one, two, three), "--yes"]), [two, three]);

  await world.json(set(two));
  assert.ok((await world.fails("approval-needed", set(two, one))).message.includes(one));
  assert.deepEqual(await granted([...set(two, one), "--yes"]), [two, one]);

  // A form sends the same values when one was removed and added before saving.
  await world.json(["revoke", "fixture", "read", one]);
  await world.fails("approval-needed", set(one, two));
});

test("a setting or `allow` that widens a permission gives the warnings of a review", async (t) => {
  const world = createWorld(t);
  const source = fixturePlugin(world, {
    config: [{ name: "HOST" }],
    permissions: [{ network: variable("HOST") }],
  });
  await world.install(source);
  const warned = async (args) => (await world.run([...args, "--yes"])).stderr;
  assert.doesNotMatch(await warned(["config", "fixture", "--set", "HOST=a.example.test"]), /Warnings/);
  assert.match(await warned(["config", "fixture", "--set", "HOST=*"]), /! It may connect to any public host/);
  await world.json(["config", "fixture", "--unset", "HOST"]);

  const allow = ["allow", "fixture", "network", "*"];
  await onTerminal(world, allow, [[/any public host[\s\S]*Allow it\?/, "n\n"]]);
  assert.deepEqual((await world.json(["show", "fixture"])).permissions, []);
  assert.match(await warned(allow), /! It may connect to any public host/);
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
