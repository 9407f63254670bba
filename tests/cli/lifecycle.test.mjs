// An installed plugin's life: start, stop, switch off, call, log, replace and remove.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { filesUnder } from "../support/files.mjs";
import { assertNothingInstalled, untilNoProcess } from "../support/leftovers.mjs";
import { fixturePlugin, traceFolder } from "../support/plugins.mjs";
import { serversWith, signal } from "../support/processes.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";

async function setUp(t, options, flags) {
  const world = createWorld(t);
  await world.install(fixturePlugin(world, options), flags);
  return world;
}

test("a plugin starts at the first call, and obeys stop, start and restart", async (t) => {
  const world = await setUp(t);
  assert.ok((await world.json(["tools", "fixture"])).some((tool) => tool.name === "echo"));
  await untilNoProcess(world);
  const first = await world.report();
  assert.equal((await world.report()).instance, first.instance);
  assert.equal((await world.json(["restart", "fixture"])).state, "running");
  assert.notEqual((await world.report()).instance, first.instance);
  assert.equal((await world.json(["stop", "fixture"])).state, "ready");
  assert.deepEqual(serversWith(world.marker), []);
  assert.equal((await world.json(["start", "fixture"])).state, "running");
  assert.equal(serversWith(world.marker).length, 1);
});

test("a disabled plugin stops, and stays off across a restart", async (t) => {
  const world = await setUp(t, {}, ["--auto-start"]);
  await world.untilState("fixture", "running");
  assert.equal((await world.json(["disable", "fixture"])).state, "disabled");
  await world.restartService();
  await world.fails("disabled", ["call", "fixture", "report"]);
  await untilNoProcess(world);
  assert.equal((await world.json(["enable", "fixture"])).enabled, true);
  await world.untilState("fixture", "running");
});

test("a manifest only suggests auto_start", async (t) => {
  const world = await setUp(t, { auto_start: true });
  assert.equal((await world.json(["list"]))[0].auto_start, false);
  assert.equal((await world.json(["show", "fixture"])).auto_start, false);
});

test("an auto_start plugin that is killed comes back by itself", async (t) => {
  const world = await setUp(t, {}, ["--auto-start"]);
  await world.untilState("fixture", "running");
  const [{ pid }] = serversWith(world.marker);
  signal(pid, "SIGKILL");
  await until("it runs again", () => serversWith(world.marker).some((server) => server.pid !== pid));
  await world.untilState("fixture", "running");
});

test("an idle plugin is stopped, and starts again when called", async (t) => {
  const world = await setUp(t, { server: { idle_timeout: "1s" } });
  const { instance } = await world.report();
  await untilNoProcess(world);
  assert.notEqual((await world.report()).instance, instance);
});

test("a crash fails that call alone, and leaves its last words in the log", async (t) => {
  const world = await setUp(t);
  await world.fails("call-failed", ["call", "fixture", "crash"]);
  assert.equal(textOf(await world.call("fixture", "echo", { message: "back" })), "back");
  const log = await world.json(["logs", "fixture"]);
  assert.ok(log.some((line) => line.origin === "plugin" && line.text === "crashing on request"));
});

test("a plugin that stops being able to start says why, and recovers", async (t) => {
  const world = createWorld(t);
  const { path, permissions } = traceFolder(world);
  await world.install(fixturePlugin(world, { args: [`--die-if=${path("broken")}`], permissions }));
  writeFileSync(path("broken"), "");
  assert.match((await world.fails("start-failed", ["start", "fixture"])).message, /the fixture cannot start/);
  const shown = await world.untilState("fixture", "failed");
  assert.match(shown.reason, /the fixture cannot start/);
  assert.notEqual(shown.next_step, "");
  rmSync(path("broken"));
  assert.equal((await world.json(["start", "fixture"])).state, "running");
});

test("a call past its time limit fails, and the plugin carries on", async (t) => {
  const world = await setUp(t, { server: { timeout: "2s" } });
  await world.fails("timeout", ["call", "fixture", "hang"]);
  assert.equal(textOf(await world.call("fixture", "echo", { message: "still here" })), "still here");
});

test("call prints a tool's error as it came and exits 1", async (t) => {
  const world = await setUp(t);
  const { code, stdout } = await world.run(["--json", "call", "fixture", "fail"]);
  assert.equal(code, 1);
  assert.deepEqual(JSON.parse(stdout), {
    content: [{ type: "text", text: "that did not work" }],
    isError: true,
  });
  assert.match((await world.fails("tool-not-found", ["call", "fixture", "ecoh"])).text, /echo/);
  assert.match((await world.fails("plugin-not-found", ["show", "fixtrue"])).text, /fixture/);
});

test("a banner on stdout does not break the protocol", async (t) => {
  const world = await setUp(t, { args: ["--noise"] });
  assert.equal(textOf(await world.call("fixture", "echo", { message: "hi" })), "hi");
});

test("logs -f prints lines as they come", async (t) => {
  const world = await setUp(t);
  const { output } = world.start(["logs", "fixture", "-f"]);
  for (const line of ["first line", "second line"]) {
    await world.call("fixture", "log", { line });
    await until(`${line} is printed`, () => output.stdout.includes(line));
  }
  assert.equal(output.stdout.match(/first line/g).length, 1);
});

test("installing again replaces the code and keeps settings, data and auto_start", async (t) => {
  const config = [{ name: "REGION" }];
  const old = { config, args: ["--label=old"], files: { "only-in-old": "" } };
  const world = await setUp(t, old, ["--set", "REGION=north", "--auto-start"]);
  await world.call("fixture", "save_note", { note: "kept" });
  const next = fixturePlugin(world, { version: "2.0.0", config, args: ["--label=new"] });
  assert.equal((await world.review(next)).replaces, "1.0.0");

  const installed = await world.install(next, ["--accept-changes"]);
  assert.deepEqual([installed.version, installed.auto_start], ["2.0.0", true]);
  const { label, env } = await world.report();
  assert.deepEqual([label, env.REGION], ["new", "north"]);
  assert.equal(textOf(await world.call("fixture", "read_note")), "kept");
  assert.equal(textOf(await world.call("fixture", "read_own_file", { path: "only-in-old" })), "absent");
  await until("the old version has stopped", () => serversWith(world.marker).length === 1);
});

test("remove stops the process and deletes files, settings and data", async (t) => {
  const options = { config: [{ name: "REGION" }] };
  const world = await setUp(t, options, ["--set", "REGION=north"]);
  await world.call("fixture", "save_note", { note: "gone" });
  await world.call("fixture", "spawn_child");
  assert.match((await world.fails("approval-needed", ["remove", "fixture"])).text, /--yes/);
  await world.json(["remove", "fixture", "--yes"]);
  await assertNothingInstalled(world);
  assert.deepEqual(
    filesUnder(world.state).filter((path) => path.includes("fixture")),
    [],
  );

  await world.install(fixturePlugin(world, options));
  assert.equal((await world.report()).env.REGION, undefined);
});

test("remove --keep-data leaves the data for the next install", async (t) => {
  const world = await setUp(t);
  await world.call("fixture", "save_note", { note: "kept" });
  await world.json(["remove", "fixture", "--yes", "--keep-data"]);
  await world.restartService();
  await world.install(fixturePlugin(world));
  assert.equal(textOf(await world.call("fixture", "read_note")), "kept");
});
