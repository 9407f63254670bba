// The boundaries hold for root and for an ordinary user. This runs them as whichever the suite is not.

import { test } from "node:test";
import { createWorld } from "../support/world.mjs";
import { assertPassesUnder, openCopy, otherUser } from "./support/rerun.mjs";

test(`as ${process.getuid() === 0 ? "an ordinary user" : "root"}`, async (t) => {
  const [prefix, copy] = [await otherUser(), await openCopy(createWorld(t))];
  for (const name of [
    "files",
    "protected-files",
    "new-protected-files",
    "credentials",
    "repositories",
    "saves",
    "ports",
    "sockets",
    "processes",
    "network",
  ]) {
    await t.test(name, () => assertPassesUnder(prefix, `${name}.test.mjs`, copy));
  }
});
