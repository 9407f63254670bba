// The gateway as a server. With a plugin of the other era behind it, the same scenarios prove the bridging.

import { test } from "node:test";
import { AS_SERVER } from "./expected-failures.mjs";
import { asServer, judge } from "./support/suite.mjs";

for (const revision of ["2025-11-25", "2026-07-28"]) {
  for (const era of ["legacy", "modern"]) {
    // A shared legacy plugin gets no roots, and the later revision wants the client's.
    const sharing = revision === "2026-07-28" && era === "legacy" ? "per-client" : "shared";
    const command = asServer(era, sharing);
    test(`a server of ${revision}, in front of a ${era} plugin`, (t) =>
      judge(t, { side: "server", revision, command, expected: AS_SERVER[revision][era] }));
  }
}
