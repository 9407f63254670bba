// Only the key that was approved, or one that it names, can update a plugin.

import assert from "node:assert/strict";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { createPublisher } from "../support/signing.mjs";
import { createWorld } from "../support/world.mjs";
import {
  ACCEPT,
  assertRuns,
  installFirst,
  secretFileOf,
  show,
  update,
  waitingChanges,
} from "./support/releases.mjs";

const EVERY_FLAG = [...ACCEPT, "--allow-untrusted", "--full-access"];

test("a signed plugin", async (t) => {
  const world = createWorld(t);
  const { publish, publisher, folder } = await installFirst(world);
  const successor = await createPublisher(world);
  const handover = await world.json(["handover", successor.keyFile, "--key", secretFileOf(publisher)]);
  await world.json(["trust", "add", successor.key, "--yes"]);

  await t.test("refuses an update with another key, also a trusted one, whatever the flags", async () => {
    await publish("2.0.0", { signer: successor });
    const keys = [publisher, successor].map(({ key }) => `the key ${key}`);
    assert.deepEqual(await waitingChanges(world), [["signer", ...keys]]);
    for (const flags of [EVERY_FLAG, [...EVERY_FLAG, "--from", folder]]) {
      await world.fails("signer-changed", ["update", "fixture", ...flags]);
    }
  });

  await t.test("refuses files that were changed after signing", async () => {
    writeFiles(await publish("2.0.0"), { "server.mjs": "// Something else." });
    await world.fails("bad-signature", ["update", "fixture", ...EVERY_FLAG]);
    await assertRuns(world, "1.0.0");
  });

  await t.test("follows a handover once the user accepts it, and then refuses the old key", async () => {
    await publish("2.0.0", { signer: successor, ...handover });
    const error = await world.fails("approval-needed", ["update", "fixture", "--yes"]);
    assert.match(error.message, /has signed this handover/);
    await update(world, ACCEPT);
    assert.equal((await show(world)).signer_key, successor.key);

    await publish("3.0.0");
    await world.fails("signer-changed", ["update", "fixture", ...EVERY_FLAG]);
    await publish("3.0.0", { signer: successor, ...handover });
    await update(world);
    await assertRuns(world, "3.0.0");
  });
});

test("an unsigned update needs --allow-untrusted, which accepts no change", async (t) => {
  const world = createWorld(t);
  const { publish } = await installFirst(world, { signer: null });
  await publish("1.1.0");
  for (const flags of [["--yes"], ACCEPT]) {
    const error = await world.fails("approval-needed", ["update", "fixture", ...flags]);
    assert.match(error.hint, /--allow-untrusted/);
  }
  await update(world, ["--yes", "--allow-untrusted"]);
  await publish("1.2.0", { permissions: [{ network: "new.example.test" }] });
  await world.fails("approval-needed", ["update", "fixture", "--yes", "--allow-untrusted"]);
  await assertRuns(world, "1.1.0");
});
