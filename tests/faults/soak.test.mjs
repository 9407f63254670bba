// A short run of `npm run soak`, and proof that it sees what it looks for.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { checkout, cliBinary } from "../../scripts/lib/paths.mjs";
import { DISTURBANCES } from "../../scripts/lib/soak/disturbances.mjs";
import { runSoak } from "../../scripts/lib/soak/soak.mjs";
import { writeProgram } from "../support/files.mjs";
import { createWorld } from "../support/world.mjs";

describe("a soak", { concurrency: true }, () => {
  test("finds no fault in Plugyard", async () => {
    const options = { seed: 1, calls: 2000, clients: 6, minutes: 3 };
    const findings = await runSoak({ command: [cliBinary], ...options });
    assert.deepEqual(findings.faults, {});
    assert.ok(findings.answered >= options.calls);
    assert.deepEqual(Object.keys(findings.disturbances).sort(), Object.keys(DISTURBANCES).sort());
  });

  test("finds each fault of a saboteur", async (t) => {
    const saboteur = join(checkout, "tests/faults/fixtures/saboteur.mjs");
    const script = `[ "$1" = connect ] && exec node '${saboteur}' '${cliBinary}' "$@"\nexec '${cliBinary}' "$@"`;
    const { faults } = await runSoak({
      command: [writeProgram(join(createWorld(t).root, "plugyard"), script)],
      ...{ seed: 1, calls: 400, clients: 1, minutes: 3, disturbances: [] },
      patience: { slackMs: 1000, restartMs: 3000, recoveryMs: 45_000 },
    });
    const kinds = ["descriptors", "failed", "late", "memory", "misdelivered", "orphan"];
    assert.deepEqual(Object.keys(faults).sort(), kinds);
    assert.match(faults.misdelivered.join("\n"), /got .*<client 1.*asking nothing/s);
  });
});
