// A service that is killed at a chosen step of whatever it is asked to do.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { signal } from "../../support/processes.mjs";
import { start, stdoutOf } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";

const SOURCE = fileURLToPath(new URL("../fixtures/kill-at-step.c", import.meta.url));

/**
 * Returns `killAt({number, pattern}, act)`, which gives what `act` gave and the `steps` up to the fatal one.
 * If `act` has fewer steps, the service is killed right after it.
 */
export async function createKiller(world) {
  const [program, record] = ["kill-at-step", "steps"].map((name) => join(world.root, name));
  await stdoutOf("cc", ["-o", program, SOURCE]);

  return async ({ number, pattern = "*" }, act) => {
    await world.json(["service", "stop"]);
    const args = [String(number), pattern, record, ...world.command, "service", "run"];
    const tracer = start(program, args, { env: world.env, cwd: world.work });
    world.defer(() => tracer.child.kill("SIGKILL"));
    const isRunning = () => tracer.child.exitCode === null;
    const pid = await until("the service listens", () => {
      assert.ok(isRunning(), `this test needs ptrace: ${tracer.output.stderr}`);
      return world.servicePid();
    });
    writeFileSync(record, "");
    const outcome = await act();
    if (isRunning()) signal(pid, "SIGKILL");
    await until("the service is gone", () => !isRunning());
    const steps = readFileSync(record, "utf8").replaceAll(`${world.root}/`, "").split("\n").slice(0, -1);
    rmSync(record);
    return { outcome, steps };
  };
}
