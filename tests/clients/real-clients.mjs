// The real clients' `mcp list`. real-clients.test.mjs runs this where there is only loopback, so that nothing
// that they send leaves the computer.

import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { aiClientPackages } from "../../scripts/lib/ai-clients.mjs";
import { writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { fixturePlugin } from "../support/plugins.mjs";
import { describeRun, run } from "../support/programs.mjs";
import { createWorld } from "../support/world.mjs";
import { KINDS, remoteManifest, startEcho } from "../transports/support/remote.mjs";
import { addClient, connectWords, statusOf } from "./support/entries.mjs";
import { entriesOf, writeConfig } from "./support/formats.mjs";
import { track, writeProject } from "./support/projects.mjs";
import { assertAdopts, localServer, newKey } from "./support/servers.mjs";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "this needs a network namespace of its own");

const SCRIPTS = {
  codex: "@openai/codex/bin/codex.js",
  gemini: "@google/gemini-cli/bundle/gemini.js",
  "claude-code": "@anthropic-ai/claude-code/cli-wrapper.cjs",
};
const IDS = Object.keys(SCRIPTS);
const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1", NO_COLOR: "1" };

function writeQuietSettings(world) {
  writeConfig(world, "codex", { check_for_update_on_startup: false, analytics: { enabled: false } });
  writeConfig(world, "gemini", {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
  });
  // These two start no server in a folder that is not trusted.
  writeConfig(world, "claude-code", { projects: { [world.work]: { hasTrustDialogAccepted: true } } });
  writeFiles(world.home, { ".gemini/trustedFolders.json": JSON.stringify({ [world.work]: "TRUST_FOLDER" }) });
}

/** Runs a client's `mcp` command, and returns all that it printed. */
async function mcp(world, id, ...args) {
  const { PLUGYARD_HOME, ...env } = { ...world.env, ...QUIET };
  const words = [join(aiClientPackages, SCRIPTS[id]), "mcp", ...args];
  const result = await run(process.execPath, words, { cwd: world.work, env });
  assert.equal(result.code, 0, describeRun(words, result));
  return result;
}

/** Codex only reads its file. The other two start each server. */
async function assertAllList(world, names) {
  const listed = JSON.parse((await mcp(world, "codex", "list", "--json")).stdout);
  assert.deepEqual(listed.map(({ name, enabled }) => enabled && name).sort(), names);
  for (const id of ["gemini", "claude-code"]) {
    const { stdout, stderr } = await mcp(world, id, "list");
    const connected = [...(stdout + stderr).matchAll(/^\W*([\w-]+): .* - \W*Connected$/gm)];
    assert.deepEqual(connected.map(([, name]) => name).sort(), names, stdout + stderr);
  }
  return Object.fromEntries(listed.map(({ name, transport }) => [name, transport]));
}

test("a real client", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  writeQuietSettings(world);
  await world.install(fixturePlugin(world));
  const remote = await startEcho(world, KINDS.legacy);
  await world.install(remoteManifest(world, "web", remote, { headers: { "X-Team": "blue" } }));
  const key = newKey();

  await t.test("connects to the entry that is added", async () => {
    for (const id of IDS) await addClient(world, id);
    const { plugyard } = await assertAllList(world, ["plugyard"]);
    assert.deepEqual([plugyard.command, ...plugyard.args], connectWords(world));
  });

  await t.test("has the server that it added itself adopted, and connects to that", async () => {
    const { command, args } = localServer(world, "mine");
    const token = `FIXTURE_TOKEN=${key}`;
    await mcp(world, "codex", "add", "mine", "--env", token, "--", command, ...args);
    await mcp(world, "gemini", "add", "--scope", "user", "mine", command, ...args, "--env", token);
    await mcp(world, "claude-code", "add", "mine", "--env", token, "--", command, ...args);
    await assertAdopts(world, ["mine"]);
    for (const id of IDS) assert.deepEqual((await statusOf(world, id)).direct, [], id);
    const { mine } = await assertAllList(world, ["mine", "plugyard"]);
    assert.deepEqual([mine.command, ...mine.args], connectWords(world, "--plugin", "mine"));
  });

  await t.test("connects to the direct entries after an eject, without the service", async () => {
    await world.json(["eject", "--yes"]);
    await world.json(["service", "stop"]);
    const { web } = await assertAllList(world, ["fixture", "mine", "web"]);
    assert.deepEqual([web.url, web.http_headers], [remote.url, { "X-Team": "blue" }]);
    assert.equal(entriesOf(world, "gemini").mine.env.FIXTURE_TOKEN, key);
    assert.equal((await world.json(["service", "status"])).running, false);
  });

  await t.test("that is Claude Code runs the user's entry in place of a tracked one", async () => {
    writeProject(world.work, { ".mcp.json": { mcpServers: { team: localServer(world, "team") } } });
    await track(world, world.work, ".mcp.json");
    await assertAdopts(world, ["team"], ["--only", "team"]);
    assert.match(
      (await mcp(world, "claude-code", "list")).stdout,
      /team: .*connect --plugin team.*Connected/,
    );
  });
});
