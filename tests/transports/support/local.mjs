// The fixtures that run as programs.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkout } from "../../../scripts/lib/paths.mjs";
import { traceFolder, writeManifest } from "../../support/plugins.mjs";
import { start } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";

const FIXTURES = fileURLToPath(new URL("../fixtures", import.meta.url));
export const NODE_MODULES = join(checkout, "node_modules");

/** The program and arguments that run a fixture with an SDK from scripts/lib/python-sdk.mjs. */
export function python(sdk, script, ...args) {
  assert.ok(existsSync(sdk.python), "The Python SDK is missing; `npm test` sets it up.");
  return [sdk.python, ["-B", join(FIXTURES, script), ...args]];
}

/** Returns the port that the server listens on. */
export async function startPythonServer(world, ...fixture) {
  const { child, output, done } = start(...python(...fixture));
  world.defer(() => {
    child.kill("SIGKILL");
    return done;
  });
  return until("the Python server listens", () => {
    assert.equal(child.exitCode, null, output.stderr);
    return Number(output.stdout.match(/^(\d+)\n/)?.[1]);
  });
}

/** The echo server on stdio. `traceFolder(world).lines(name)` has a line for each of its starts. */
export function stdioManifest(world, name, revision) {
  const traces = traceFolder(world);
  return writeManifest(world, {
    name,
    server: {
      command: "node",
      args: [join(FIXTURES, "stdio.mjs"), revision, traces.path(name), world.marker],
    },
    permissions: [{ read: FIXTURES }, { read: NODE_MODULES }, ...traces.permissions],
  });
}
