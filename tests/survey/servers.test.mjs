// Three quick servers of the survey, at pinned versions. `npm run survey` runs them all, at their latest.

import assert from "node:assert/strict";
import { test } from "node:test";
import { VERDICTS } from "../../scripts/lib/survey/report.mjs";
import { findServer } from "../../scripts/lib/survey/servers/index.mjs";
import { surveyServer } from "../../scripts/lib/survey/survey.mjs";
import { withoutShims } from "../support/environment.mjs";

process.env.PATH = withoutShims(process.env.PATH);

const PINNED = {
  memory: "@modelcontextprotocol/server-memory@2026.8.31",
  git: "mcp-server-git==2026.10.19",
  sqlite: "mcp-server-sqlite==2025.4.25",
};

for (const [name, spec] of Object.entries(PINNED)) {
  test(`${name} gives the same result after adopt`, async () => {
    const server = findServer(name);
    const [, packageName, version] = spec.match(/^(.+?)(?:@|==)([\d.]+)$/);
    const args = server.entry.args.map((argument) => (argument === packageName ? spec : argument));
    const row = await surveyServer({ ...server, entry: { ...server.entry, args } });
    assert.equal(row.verdict, VERDICTS.same, `${row.verdict}: ${row.remark ?? ""}\n${row.details}`);
    assert.equal(row.version, version);
  });
}
