// Servers that a user runs before Plugyard, and their adoption.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { readFixture, writeFiles } from "../../support/files.mjs";
import { describeRun } from "../../support/programs.mjs";
import { APPROVE_UNTRUSTED } from "../../support/world.mjs";
import { callThrough } from "./entries.mjs";

export const newKey = () => `sk-${randomBytes(18).toString("hex")}`;
export const reversed = (text) => [...text].reverse().join("");

/** The entry of a project on disk that holds the fixture server. `prelude` runs first. */
export function localServer(world, project, { args = [], prelude = "", ...rest } = {}) {
  const folder = writeFiles(join(world.home, "code", project), {
    "package.json": JSON.stringify({ name: project, version: "1.0.0" }),
    "build/server.mjs": `${prelude}\n${readFixture("server.mjs")}`,
  });
  return { command: "node", args: [join(folder, "build/server.mjs"), ...args], ...rest };
}

/** Starts only if it can read a file that its entry does not name. */
export function greedyServer(world) {
  const path = join(writeFiles(world.home, { "elsewhere/licence.txt": "granted" }), "elsewhere/licence.txt");
  const prelude = `readFileSync(${JSON.stringify(path)});`;
  return localServer(world, "greedy", { prelude });
}

/** The entry of the loopback registry's fixture package. */
export function packagedServer({ args = [], ...rest } = {}) {
  return { command: "npx", args: ["-y", "fixture-server", ...args], ...rest };
}

/** Adds `outcomes`, by plugin name. A server that fails, or is skipped for a fault, must give exit code 1. */
export async function adopt(world, flags = [], options = {}) {
  const args = ["--json", "adopt", ...APPROVE_UNTRUSTED, ...flags];
  const result = await world.run(args, options);
  const reply = JSON.parse(result.stdout);
  assert.ok(reply.servers, describeRun(args, result));
  const outcomes = Object.fromEntries(reply.servers.map(({ name, outcome }) => [name, outcome]));
  const left = [...reply.skipped, ...reply.edits.skipped];
  const hasFailed = Object.values(outcomes).includes("failed") || left.some(({ code }) => code);
  assert.equal(result.code, hasFailed ? 1 : 0, describeRun(args, result));
  return { ...reply, outcomes, code: result.code, printed: result.stdout + result.stderr };
}

/** Fails unless exactly the plugins `names` are adopted. */
export async function assertAdopts(world, names, flags, options) {
  const adoption = await adopt(world, flags, options);
  const expected = Object.fromEntries(names.map((name) => [name, "adopted"]));
  assert.deepEqual(adoption.outcomes, expected, adoption.printed);
  return adoption;
}

export const undo = (world, ...flags) => world.json(["adopt", "--undo", "--yes", ...flags]);

/** What the fixture server behind an entry says about itself, with the `token` that reached it. */
export async function reportThrough(world, entry, options) {
  const report = JSON.parse(await callThrough(world, entry, "report", {}, options));
  return { ...report, token: reversed(report.reversedToken) };
}
