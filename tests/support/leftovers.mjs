// Checks that nothing is left of what failed or was removed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { filesUnder } from "./files.mjs";
import { processesWith } from "./processes.mjs";
import { until } from "./wait.mjs";

export function untilNoProcess(world) {
  return until("no plugin process is left", () => processesWith(world.marker).length === 0);
}

export function installedFiles(world) {
  return filesUnder(join(world.state, "plugins"));
}

export async function assertNothingInstalled(world) {
  assert.deepEqual(await world.installedNames(), []);
  await until("no installed file is left", () => installedFiles(world).length === 0);
  await untilNoProcess(world);
}
