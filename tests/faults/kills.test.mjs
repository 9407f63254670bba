// `kill -9` of the service before a step of a change leaves the old state, the new one, or a way on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startKeychain } from "../support/keychain.mjs";
import { untilNoProcess } from "../support/leftovers.mjs";
import { describeRun } from "../support/programs.mjs";
import { createWorld } from "../support/world.mjs";
import { CHANGES } from "./support/changes.mjs";
import { createKiller } from "./support/killer.mjs";
import { sample } from "./support/sample.mjs";
import { SWITCHES } from "./support/switches.mjs";

const NEVER = { number: 0 };

for (const [name, createChange] of Object.entries({ ...CHANGES, ...SWITCHES })) {
  test(`kill -9 during ${name}`, async (t) => {
    const world = createWorld(t);
    const change = await createChange({ world, keychain: await startKeychain(world), state: world.state });
    const killAt = await createKiller(world);

    async function attempt(step, t) {
      await change.reset();
      const { outcome, steps } = await killAt(step, change.act);
      t.diagnostic(`the last step: ${steps.at(-1)}`);
      await untilNoProcess(world);
      const found = await change.judge();
      t.diagnostic(`found: ${found}`);
      if (outcome.code === 0) assert.equal(found, "new", "what was reported as done must last");
      else assert.match(outcome.stdout, /"service-unavailable"/, describeRun([name], outcome));
      return { outcome, steps };
    }

    const { outcome, steps } = await attempt(NEVER, t);
    assert.equal(outcome.code, 0);
    assert.ok(steps.some((step) => step.includes("plugyard.db")));
    const numbers = steps.map((_, index) => index + 1);
    for (const number of sample(t, numbers, change.delicate || name in SWITCHES ? 2 : 3)) {
      await t.test(`at step ${number} of ${steps.length}`, (t) => attempt({ number }, t));
    }
    if (!change.delicate) return;
    await t.test("at its most delicate step", async (t) => {
      assert.equal((await attempt(change.delicate, t)).outcome.code, 1, "it has that step no more");
    });
  });
}
