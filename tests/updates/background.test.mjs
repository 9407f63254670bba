// What the service does by itself: it looks for updates, and installs the harmless ones that it may.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createPublisher } from "../support/signing.mjs";
import { setUpdateAge } from "../support/store.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, FULL_ACCESS } from "../support/world.mjs";
import { assertRuns, attentionOf, installFirst, show, update, versionsOnDisk } from "./support/releases.mjs";

test("in the background", async (t) => {
  const world = createWorld(t, { env: { PLUGYARD_UPDATE_INTERVAL: "1s" } });
  const { publish } = await installFirst(world);
  const status = async (name) => (await show(world, name)).updates;
  const untilInstalled = (version) =>
    until(`${version} is installed`, async () => (await status()).installed === version);

  // Each round checks this plugin too, so its checks count the rounds.
  const witness = await installFirst(world, { name: "witness", signer: null });
  async function assertStaysAt(version) {
    for (let round = 0; round < 2; round += 1) {
      const { checked_at } = await status("witness");
      await until("a round has passed", async () => (await status("witness")).checked_at !== checked_at);
    }
    assert.equal((await status()).installed, version);
  }

  await t.test("an update is announced, and not installed", async () => {
    await publish("1.1.0");
    await until("it is announced", async () => (await attentionOf(world)).includes("update"));
    await assertStaysAt("1.0.0");
  });

  await t.test("a harmless one is installed once the user asks for that", async () => {
    await world.json(["update", "fixture", "--automatic", "on"]);
    await untilInstalled("1.1.0");
    await assertRuns(world, "1.1.0");
  });

  const stopped = {
    "a new host": ["1.2.0", { permissions: [{ network: "new.example.test" }] }, /changes that need/],
    "a rewritten description": ["1.3.0", { args: ["--describe=Other"] }, /changes its tools/],
    "another variable": ["1.3.1", { server: { env: { LEVEL: "all" } } }, /changes that need/],
    "another key": ["1.4.0", { signer: await createPublisher(world) }, /not from its signer/],
  };
  for (const [what, [version, options, reason]] of Object.entries(stopped)) {
    await t.test(`one with ${what} waits, with the reason`, async () => {
      await publish(version, options);
      await until("the reason is shown", async () => reason.test((await status()).problem));
      const { installed, available } = await status();
      assert.deepEqual([installed, available], ["1.1.0", version]);
    });
  }

  await t.test("what is unsigned never updates", async () => {
    await world.fails("unsupported", ["update", "witness", "--automatic", "on"]);
    await witness.publish("2.0.0");
    await publish("1.5.0", { signer: null });
    await assertStaysAt("1.1.0");
    await assertRuns(world, "1.0.0", "witness");
  });

  await t.test("nor does what has full access", async () => {
    await installFirst(world, { name: "unconfined", server: { mode: "host" } }, FULL_ACCESS);
    const refusal = await world.fails("unsupported", ["update", "unconfined", "--automatic", "on"]);
    assert.match(refusal.message, /not confined/);
  });

  await t.test("a held plugin waits until it is released", async () => {
    await world.json(["update", "fixture", "--hold"]);
    await publish("1.6.0");
    await assertStaysAt("1.1.0");
    await world.json(["update", "fixture", "--unhold"]);
    await untilInstalled("1.6.0");
  });

  await t.test("a version that was rolled back from does not return, but the next one comes", async () => {
    await world.json(["rollback", "fixture", "--yes"]);
    await assertStaysAt("1.1.0");
    await publish("1.7.0");
    await untilInstalled("1.7.0");
  });
});

test("with the daily check switched off", async (t) => {
  const world = createWorld(t, { env: { PLUGYARD_UPDATE_INTERVAL: "1s" } });
  await world.json(["update", "--background", "off"]);
  const releases = {};
  for (const name of ["fixture", "recent"]) {
    releases[name] = await installFirst(world, { name });
    await releases[name].publish("1.1.0");
    await update(world, ["--yes"], { name });
  }
  await world.json(["update", "fixture", "--automatic", "on"]);
  await releases.fixture.publish("1.2.0");
  const status = async (name) => (await show(world, name)).updates;
  const { checked_at } = await status("fixture");

  async function outlast(name) {
    await setUpdateAge(world, name, 31);
    await until("the previous version is gone", async () => (await status(name)).previous === null);
  }

  await t.test("a previous version is still kept for 30 days, and no longer", async () => {
    await setUpdateAge(world, "recent", 29);
    await outlast("fixture");
    await until("its files are gone", () => versionsOnDisk(world).join() === "1.1.0");
    await assertRuns(world, "1.1.0");
    assert.equal((await status("recent")).previous.version, "1.0.0");
  });

  await t.test("no update is looked for, until it is switched on again", async () => {
    // This takes another round, so the one before it is over.
    await outlast("recent");
    const now = await status("fixture");
    assert.deepEqual([now.installed, now.checked_at], ["1.1.0", checked_at]);
    await world.json(["update", "--background", "on"]);
    await until("1.2.0 is installed", async () => (await status("fixture")).installed === "1.2.0");
  });
});
