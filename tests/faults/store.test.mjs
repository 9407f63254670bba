// Plugyard's own files, damaged or read-only.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { generateRows, startRegistry } from "../catalogs/support/registry.mjs";
import { readFiles } from "../support/files.mjs";
import { fixturePlugin } from "../support/plugins.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { mountDisk, PAGE } from "./support/disk.mjs";

const DAMAGES = {
  "cut in half": (bytes) => bytes.subarray(0, bytes.length / 2),
  "with a garbage header": (bytes) => Buffer.from(bytes).fill("garbage ", 0, 100),
  "with a damaged page": (bytes) => Buffer.from(bytes).fill("garbage ", PAGE, 2 * PAGE),
};

async function installWithNote(world) {
  const source = fixturePlugin(world);
  await world.install(source);
  await world.call("fixture", "save_note", { note: "mine" });
  return source;
}

async function assertAnswers(world) {
  assert.equal(textOf(await world.call("fixture", "read_note")), "mine");
}

/** Returns the file's bytes from before. */
async function damage(world, path, spoil) {
  await world.json(["service", "stop"]);
  // Or its pages might all be in the log beside it.
  await stdoutOf("sqlite3", [path, "PRAGMA wal_checkpoint(TRUNCATE)"]);
  const before = readFileSync(path);
  writeFileSync(path, spoil(before));
  return before;
}

test("plugyard.db", async (t) => {
  const world = createWorld(t);
  const source = await installWithNote(world);
  const path = join(world.state, "plugyard.db");
  const held = () => [
    readFileSync(path),
    ...["plugins", "data"].map((at) => readFiles(join(world.state, at))),
  ];

  for (const [label, spoil] of Object.entries({ ...DAMAGES, "cut to nothing": () => "" })) {
    await t.test(`${label} is named, nothing is touched, and a backup brings all back`, async () => {
      const backup = await damage(world, path, spoil);
      const before = held();
      assert.match((await world.fails("store", ["list"])).text, /plugyard\.db/);
      await world.json(["service", "stop"]);
      assert.deepEqual(held(), before);
      writeFileSync(path, backup);
      await assertAnswers(world);
    });
  }

  await t.test("that has no backup can be given up without the plugins' data", async () => {
    await world.json(["service", "stop"]);
    for (const name of ["plugyard.db", "plugins"]) rmSync(join(world.state, name), { recursive: true });
    await world.install(source);
    await assertAnswers(world);
  });
});

test("the activity log and the copy of the registry", async (t) => {
  const world = createWorld(t);
  await installWithNote(world);
  const registry = await startRegistry(world, generateRows(20));
  await registry.sync();
  const [activity, copy] = ["logs/activity.db", "registry.db"].map((name) => join(world.state, name));

  for (const [label, spoil] of Object.entries(DAMAGES)) {
    await t.test(`${label} stop no plugin, and can be started afresh`, async () => {
      for (const path of [activity, copy]) await damage(world, path, spoil);
      await assertAnswers(world);
      assert.ok((await world.json(["search", "filesystem"])).some(({ name }) => name === "filesystem"));

      await world.json(["catalog", "remove", "registry"]);
      await registry.sync();
      assert.equal((await world.json(["search", "mark7x"])).length, 1);
      await assertAnswers(world);
      assert.equal((await world.json(["activity", "--kind", "call"])).at(-1).subject, "read_note");
    });
  }
});

test("read-only", async (t) => {
  const world = createWorld(t);
  const disk = await mountDisk(world);
  await installWithNote(world);
  const whileReadOnly = async (path, work) => {
    await world.json(["service", "stop"]);
    const makeWritable = await disk.makeReadOnly(path);
    await work();
    await world.json(["service", "stop"]);
    await makeWritable();
    await assertAnswers(world);
    await world.json(["verify"]);
  };

  await t.test("plugyard.db still serves its plugins, and refuses each change", () =>
    whileReadOnly(join(world.state, "plugyard.db"), async () => {
      await world.installFails("store", fixturePlugin(world, { name: "second" }));
      for (const change of ["disable", "remove"]) await world.fails("store", [change, "fixture", "--yes"]);
      await assertAnswers(world);
    }),
  );

  await t.test("state is named", () =>
    whileReadOnly(world.state, async () => {
      const { message } = await world.fails("io", ["list"]);
      assert.ok(message.includes(world.state) && /read-only/i.test(message), message);
    }),
  );
});
