// Plugyard as the client of a remote plugin.

import { test } from "node:test";
import { AS_CLIENT } from "./expected-failures.mjs";
import { asClient, judge } from "./support/suite.mjs";

for (const revision of ["2025-11-25", "2026-07-28"]) {
  test(`a client of ${revision}`, (t) =>
    judge(t, { side: "client", revision, command: asClient, expected: AS_CLIENT }));
}
