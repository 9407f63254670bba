// A change that runs out of room says so, and loses nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startKeychain } from "../support/keychain.mjs";
import { describeRun } from "../support/programs.mjs";
import { createWorld } from "../support/world.mjs";
import { CHANGES } from "./support/changes.mjs";
import { mountDisk, PAGE } from "./support/disk.mjs";
import { sample } from "./support/sample.mjs";
import { SWITCHES } from "./support/switches.mjs";

/** From no room to just enough. */
const PAGES = Array.from({ length: 10 }, (_, count) => count);

for (const [name, createChange] of Object.entries({ ...CHANGES, ...SWITCHES })) {
  test(`a full disk during ${name}`, async (t) => {
    const world = createWorld(t);
    const keychain = await startKeychain(world);
    const disk = await mountDisk(world);
    const change = await createChange({ world, keychain, state: disk.folder });

    for (const pages of sample(t, PAGES, 1)) {
      await t.test(`with ${pages} pages free`, async (t) => {
        await change.reset();
        disk.fillAllBut(pages * PAGE);
        const outcome = await change.act();
        // Whatever it could not save is gone with it.
        await world.json(["service", "stop"]);
        disk.free();
        const found = await change.judge();
        t.diagnostic(`exit code ${outcome.code}; found: ${found}`);
        const isNamed = /"disk-full"|The disk is full/.test(outcome.stdout);
        assert.ok(isNamed || (outcome.code === 0 && found === "new"), describeRun([name], outcome));
        assert.doesNotMatch(found, /lost/);
      });
    }
  });
}
