// Tests that need a computer unlike this one.

import { test } from "node:test";
import { assertPassesUnder } from "./support/rerun.mjs";
import { WITH_ONLY_LOOPBACK, WITHOUT_LANDLOCK } from "./support/weaker-systems.mjs";

// A recent Landlock guards these too, which would hide a gap that older kernels have.
for (const name of ["sockets", "processes"]) {
  test(`${name}, by bubblewrap without Landlock`, () =>
    assertPassesUnder(WITHOUT_LANDLOCK, `${name}.test.mjs`));
}

test("public names and the usual ports, on a network of their own", () =>
  assertPassesUnder(WITH_ONLY_LOOPBACK, "own-network.mjs"));
