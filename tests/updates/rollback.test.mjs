// Going back needs nothing but what is on this computer.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { fixturePlugin, TOKEN_SETTING } from "../support/plugins.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import {
  ACCEPT,
  assertRuns,
  installFirst,
  noteOf,
  show,
  tokenOf,
  update,
  versionsOnDisk,
} from "./support/releases.mjs";

const ROLL_BACK = ["rollback", "fixture", "--yes"];

test("a rollback", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const first = {
    config: [TOKEN_SETTING, { name: "REGION" }],
    permissions: [{ network: "old.example.test" }],
    files: { "edition.txt": "first" },
  };
  const flags = ["--set", "REGION=south", "--secret", TOKEN_SETTING.name];
  const { publish, folder } = await installFirst(world, first, flags, { input: "open sesame\n" });
  await world.json(["allow", "fixture", "read", world.folder("notes"), "--yes"]);
  await world.call("fixture", "save_note", { note: "before" });
  const approved = async () => {
    const { digest, permissions, config, launch } = await show(world);
    return { digest, permissions, config, launch };
  };
  const before = await approved();
  const activity = async () => (await world.run(["activity", "fixture"])).stdout;

  await t.test("is a clear error before any update", async () => {
    assert.match((await world.fails("not-found", ROLL_BACK)).message, /no previous version/);
    await world.fails("plugin-not-found", ["rollback", "absent", "--yes"]);
  });

  await t.test("restores files, settings, grants and secrets with the source gone", async () => {
    await publish("2.0.0", {
      config: [{ name: "REGION" }],
      permissions: [{ network: "new.example.test" }],
      files: { "edition.txt": "second" },
    });
    await update(world, ACCEPT);
    await world.json(["config", "fixture", "--set", "REGION=west"]);
    await world.json(["allow", "fixture", "write", world.folder("photos"), "--yes"]);
    await world.call("fixture", "save_note", { note: "since" });
    rmSync(folder, { recursive: true });
    await world.restartService();

    await world.fails("approval-needed", ["rollback", "fixture"]);
    assert.match((await world.fails("approval-needed", ROLL_BACK)).message, /old\.example\.test/);
    const { changes } = (await show(world)).updates.previous;
    assert.match(JSON.stringify(changes), /REGION goes back from `west` to `south`/);
    await world.json([...ROLL_BACK, "--accept-changes"]);
    assert.match(await activity(), /settings went back [^"]*REGION/);
    assert.doesNotMatch(await activity(), /data was put back/);
    await assertRuns(world, "1.0.0");
    assert.deepEqual(await approved(), before);
    assert.equal(textOf(await world.call("fixture", "read_own_file", { path: "edition.txt" })), "first");
    assert.equal(await tokenOf(world), "open sesame");
  });

  await t.test("keeps the current data, and goes back only once", async () => {
    assert.equal(await noteOf(world), "since");
    assert.deepEqual(versionsOnDisk(world), ["1.0.0"]);
    await world.fails("not-found", ROLL_BACK);
  });

  await t.test("puts the data back with --restore-data, and keeps a secret that was renewed", async () => {
    const migrations = [{ before: "2.0.0", rename: { [TOKEN_SETTING.name]: "KEY" } }];
    await publish("2.0.0", { config: [{ ...TOKEN_SETTING, name: "KEY" }], migrations });
    await update(world);
    await world.json(["config", "fixture", "--secret", "KEY"], { input: "renewed token\n" });
    await world.call("fixture", "save_note", { note: "spoiled" });
    await world.json([...ROLL_BACK, "--restore-data"]);
    assert.deepEqual([await noteOf(world), await tokenOf(world)], ["since", "renewed token"]);
    assert.match(await activity(), /data was put back/);
    assert.deepEqual(versionsOnDisk(world), ["1.0.0"]);
    assert.doesNotMatch(await keychain.search(), /open sesame/);
  });

  await t.test("is still possible after a later update has failed", async () => {
    await publish("2.0.0");
    await update(world);
    await publish("3.0.0", { args: ["--die-at-start"] });
    await world.fails("start-failed", ["update", "fixture", "--yes"]);
    await world.json([...ROLL_BACK, "--restore-data"]);
    await assertRuns(world, "1.0.0");
  });
});

test("a rollback gives a revoked permission back only once that is accepted, and logs it", async (t) => {
  const world = createWorld(t);
  const { publish } = await installFirst(world);
  const notes = world.folder("notes");
  await world.json(["allow", "fixture", "write", notes]);
  const photo = join(writeFiles(join(world.home, "photos"), { "a.png": "" }), "a.png");
  await world.call("fixture", "read_own_file", { path: photo });
  await world.json(["blocked", "fixture", "--project", photo]);
  await publish("2.0.0");
  await update(world);
  await world.json(["revoke", "fixture", "write", notes]);
  await world.json(["revoke", "fixture", "read", photo]);

  const refusal = await world.fails("approval-needed", ROLL_BACK);
  for (const part of [notes, photo, "--accept-changes"]) assert.ok(refusal.text.includes(part), refusal.text);
  assert.deepEqual((await show(world)).permissions, []);

  const { code, stderr } = await world.run(["rollback", "fixture", "--accept-changes"]);
  assert.ok(code === 0 && stderr.includes(`New permission: Read and change ${notes}`), stderr);
  const { stdout } = await world.run(["activity", "fixture"]);
  assert.match(stdout, /Rolled back from 2\.0\.0 to 1\.0\.0\..* New permission: Read and change/);
});

test("no check for updates is claimed that was not made", async (t) => {
  const world = createWorld(t);
  const { publish } = await installFirst(world);
  const status = async () => (await show(world)).updates;
  assert.deepEqual([(await status()).checked_at, (await status()).has_source], [null, true]);
  await publish("2.0.0");
  await update(world);
  assert.ok((await status()).checked_at);

  await world.install(fixturePlugin(world, { name: "linked" }), ["--link"]);
  assert.equal((await show(world, "linked")).updates.has_source, false);
});
