// A sandbox dies with the thread that started it, and the service lets a spare thread go after ten seconds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fixturePlugin } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";

test("a confined plugin outlasts the service's spare threads", async (t) => {
  const world = createWorld(t);
  await world.install(fixturePlugin(world));
  await world.restartService();
  const { instance } = await world.report();
  // Each write moves the service's work to another thread.
  await world.json(["limits", "fixture", "--timeout", "50s"]);
  await world.json(["profile", "create", "all"]);
  await setTimeout(12_000);
  assert.equal((await world.report()).instance, instance);
});
