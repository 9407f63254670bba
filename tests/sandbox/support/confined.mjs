// Installs and calls plugins without ever agreeing to full access.

import assert from "node:assert/strict";
import { describeRun } from "../../support/programs.mjs";
import { APPROVE_CONFINED, textOf } from "../../support/world.mjs";

export async function installConfined(world, source, args = [], options) {
  const [{ name, state }] = await world.json(["install", source, ...APPROVE_CONFINED, ...args], options);
  assert.equal(state, "ready");
  const { mode, enforced } = await world.json(["show", name]);
  assert.deepEqual({ mode, enforced }, { mode: "confined", enforced: { files: true, network: true } });
}

/** The text of a call that must end in the plugin's own tool error, not in one of Plugyard's. */
export async function toolError(world, plugin, tool, args = {}) {
  const command = ["--json", "call", plugin, tool, JSON.stringify(args)];
  const run = await world.run(command);
  const result = JSON.parse(run.stdout);
  assert.equal(result.isError, true, `expected a tool error, but ${describeRun(command, run)}`);
  return textOf(result);
}
