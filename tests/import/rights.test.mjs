// An import declares no rights, so it is confined to what its entry names, unless the user says otherwise.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { variable } from "../support/plugins.mjs";
import { createWorld, FULL_ACCESS, textOf } from "../support/world.mjs";
import {
  canRead,
  localEntry,
  markerOf,
  received,
  SERVER,
  writeConfig,
  writeProject,
} from "./support/sources.mjs";

const fileIn = (world, folder) => join(writeFiles(world.folder(folder), { "a.txt": "text" }), "a.txt");

test("a local project runs in place, confined, and follows its edits", async (t) => {
  const world = createWorld(t);
  const [named, other] = [fileIn(world, "home/Notes"), fileIn(world, "home/Private")];
  const args = ["./build/index.mjs", markerOf(world), `${variable("HOME")}/Notes`];
  const project = writeProject(world, {
    "package.json": { name: "mine" },
    "build/index.mjs": SERVER,
    ".mcp.json": { mcpServers: { mine: { command: "node", args } } },
  });
  const source = join(project, ".mcp.json");
  const { mode, code, enforced, warnings } = await world.review(source);
  assert.deepEqual([mode, code.kind, enforced], ["confined", "linked", { files: true, network: true }]);
  assert.match(warnings.join(), /not pinned/i);

  await world.json(["install", source, "--yes", "--allow-untrusted"]);
  assert.equal((await world.report("mine")).cwd, project);
  assert.deepEqual([await canRead(world, "mine", named), await canRead(world, "mine", other)], [true, false]);

  writeFiles(project, {
    "build/index.mjs": SERVER.replace("const tools = {", '$& added: () => text("new"),'),
  });
  await world.json(["restart", "mine"]);
  assert.equal(textOf(await world.call("mine", "added")), "new");
});

test("a path from ~ leads the server to the folder that was granted for it", async (t) => {
  const world = createWorld(t);
  const file = fileIn(world, "home/Notes");
  const { command, args } = localEntry(world, { args: ["~/Notes"] });
  await world.install([command, ...args].join(" "), ["--name", "typed"]);
  assert.equal((await received(world, "typed")).args.at(-1), dirname(file));

  await world.install(writeConfig(world, { written: { command, args } }));
  const seen = await received(world, "written");
  assert.equal(seen.args.at(-1).replace(/^~/, seen.env.HOME), dirname(file));
  assert.ok(await canRead(world, "written", file));
});

test("a script in the home folder does not get the home folder", async (t) => {
  const world = createWorld(t);
  const other = fileIn(world, "home/Private");
  const script = join(writeFiles(world.home, { "server.mjs": SERVER }), "server.mjs");
  await world.install(writeConfig(world, { mine: { command: "node", args: [script, markerOf(world)] } }));
  assert.equal(await canRead(world, "mine", other), false);
});

test("--unconfined gives one plugin full access, and needs --full-access", async (t) => {
  const world = createWorld(t);
  const other = fileIn(world, "home/Private");
  const source = writeConfig(world, { free: localEntry(world), kept: localEntry(world) });
  const choice = ["--unconfined", "free"];
  const { plugins } = await world.json(["review", source, ...choice]);
  assert.deepEqual(
    plugins.map((plan) => plan.mode),
    ["host", "confined"],
  );
  const error = await world.fails("approval-needed", [
    "install",
    source,
    ...choice,
    "--yes",
    "--allow-untrusted",
  ]);
  assert.match(error.text, /--full-access/);
  assert.deepEqual(await world.installedNames(), []);

  await world.install(source, [...choice, ...FULL_ACCESS]);
  assert.deepEqual([await canRead(world, "free", other), await canRead(world, "kept", other)], [true, false]);
});
