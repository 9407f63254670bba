// A messy home of six clients becomes plugins, and is given back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toolNames } from "../support/clients.mjs";
import { filesHolding, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import { assertLeadsTo, assertServes, callThrough, launch, statusOf } from "./support/entries.mjs";
import { entriesOf, fileOf, readConfig, textIn, writeConfig, writeEntries } from "./support/formats.mjs";
import {
  assertAdopts,
  localServer,
  newKey,
  packagedServer,
  reportThrough,
  reversed,
  undo,
} from "./support/servers.mjs";

const PLUGINS = ["by-argument", "by-header", "by-url", "by-variable", "project", "tracker", "tracker-vscode"];
const PROJECT = { write: variable("CLIENT_PROJECT") };
const json = JSON.stringify;

/** Returns the text of each client's file. */
function writeMessyHome(world, { keys, remote, notes }) {
  const tracker = (key) => packagedServer({ env: { FIXTURE_TOKEN: key } });
  const { args } = tracker();
  const fromVariable = { args: ["--label=variable"], env: { FIXTURE_TOKEN: variable("env:MY_TOKEN") } };
  const project = localServer(world, "project", { args: [notes], env: { API_URL: `${remote.url}/v1` } });
  const files = {
    "claude-code": json({
      numStartups: 12,
      mcpServers: { "by-header": { type: "http", url: remote.url, headers: { "X-Api-Key": keys.header } } },
      projects: {
        [world.work]: { allowedTools: [], mcpServers: { project, tracker: tracker(keys.shared) } },
      },
    }),
    cursor: `\ufeff${json({ mcpServers: { "by-variable": packagedServer(fromVariable) } }, null, "\t")}`,
    vscode: `{
  // For work
  "servers": {
    "tracker": ${json(tracker(keys.work))}, // another account
    "by-url": { "type": "http", "url": "${remote.url}?api_key=${keys.url}" },
  },
}`.replaceAll("\n", "\r\n"),
    codex: `model = "small" # cheap

[mcp_servers.Issue_Tracker]
command = "npx"
args = ${json(args)}
startup_timeout_sec = 20

[mcp_servers.Issue_Tracker.env]
FIXTURE_TOKEN = '${keys.shared}' # until June

# Not now
[mcp_servers.paused]
command = "paused"
enabled = false
`,
    cline: {
      mcpServers: {
        "by-argument": packagedServer({ args: ["--api-key", keys.argument], autoApprove: ["echo"] }),
        dormant: { command: "dormant", disabled: true },
      },
    },
    goose: `extensions:
  developer: {enabled: true, type: builtin, name: developer}
  # Shared with Codex
  tracker:
    enabled: true
    type: stdio
    name: tracker
    cmd: npx
    args: ${json(args)}
    envs:
      FIXTURE_TOKEN: ${keys.shared}
GOOSE_MODE: auto
`,
  };
  return Object.fromEntries(Object.entries(files).map(([id, text]) => [id, writeConfig(world, id, text)]));
}

test("adopting a home of six clients", async (t) => {
  const world = createWorld(t);
  const [keychain, registry] = [await startKeychain(world), await startNpmRegistry(world)];
  registry.publish({ version: "1.2.3" });
  const remote = await startEcho(world, KINDS.legacy);
  const kinds = ["shared", "work", "header", "url", "argument", "variable"];
  const keys = Object.fromEntries(kinds.map((kind) => [kind, newKey()]));
  const notes = writeFiles(join(world.home, "notes"), { "todo.txt": "water the plants" });
  const originals = writeMessyHome(world, { keys, remote, notes });
  const texts = () => Object.fromEntries(Object.keys(originals).map((id) => [id, textIn(world, id)]));
  const withVariable = { env: { MY_TOKEN: keys.variable } };
  const assertNoKeyIn = (text) => {
    for (const [kind, key] of Object.entries(keys)) assert.ok(!text.includes(key), `${kind} key in ${text}`);
  };
  const assertNoKeyUnder = (folder) => {
    for (const [kind, key] of Object.entries(keys)) assert.deepEqual(filesHolding(folder, key), [], kind);
  };

  await t.test("--dry-run shows one review, with duplicates merged and rights proposed", async () => {
    const review = await world.json(["adopt", "--dry-run"], withVariable);
    const plugins = Object.fromEntries(review.plugins.map((plugin) => [plugin.name, plugin]));
    assert.deepEqual(Object.keys(plugins).sort(), PLUGINS);
    const { tracker, project } = plugins;
    assert.deepEqual(
      tracker.found_in.map(({ client, name }) => `${client} ${name}`),
      ["claude-code tracker", "codex Issue_Tracker", "goose tracker"],
    );
    assert.deepEqual(
      [tracker.mode, tracker.code.version, tracker.permissions],
      ["confined", "1.2.3", [PROJECT]],
    );
    const rights = project.permissions.flatMap(Object.values);
    assert.ok(rights.includes(notes) && rights.includes(`127.0.0.1:${remote.port}`), json(rights));
    assert.ok(!rights.includes(world.home), json(rights));
    assert.deepEqual(review.skipped.map(({ name }) => name).sort(), ["developer", "dormant", "paused"]);

    const { stdout, stderr } = await world.run(["adopt", "--dry-run"], withVariable);
    assert.match(stdout, /not pinned/i);
    assertNoKeyIn(json(review) + stdout + stderr);
    assertNoKeyUnder(world.state);
    assert.deepEqual([texts(), await world.installedNames(), remote.requests], [originals, [], []]);
  });

  await t.test("every server is installed, and its entries lead to it under their old names", async () => {
    const { printed } = await assertAdopts(world, PLUGINS, [], withVariable);
    assertNoKeyIn(printed);
    const autoStarts = (await world.json(["list"])).map(({ auto_start }) => auto_start);
    assert.deepEqual(autoStarts, Array(PLUGINS.length).fill(false));
    const { mcpServers } = readConfig(fileOf(world, "claude-code")).projects[world.work];
    for (const entry of [mcpServers.tracker, entriesOf(world, "codex").Issue_Tracker]) {
      assertLeadsTo(world, entry, "tracker");
    }
    assertLeadsTo(world, mcpServers.project, "project");
    assert.deepEqual(await toolNames(await launch(world, entriesOf(world, "vscode")["by-url"])), ["echo"]);
  });

  await t.test("what is the client's own stays", async () => {
    assert.deepEqual(entriesOf(world, "cline")["by-argument"].autoApprove, ["echo"]);
    assert.deepEqual(entriesOf(world, "cline").dormant, { command: "dormant", disabled: true });
    assert.equal(entriesOf(world, "codex").Issue_Tracker.startup_timeout_sec, 20);
    assert.match(textIn(world, "codex"), /^model = "small" # cheap\n.*\n# Not now\n\[mcp_servers.paused\]/s);
    assert.match(textIn(world, "goose"), /developer: {enabled.*# Shared with Codex\n.*GOOSE_MODE: auto\n$/s);
    assert.match(textIn(world, "vscode"), /For work\r\n.*another account\r\n/s);
  });

  await t.test("each key reaches its own server", async () => {
    const tokens = [
      ["goose", "tracker", keys.shared],
      ["vscode", "tracker", keys.work],
      ["cursor", "by-variable", keys.variable],
    ];
    for (const [id, name, key] of tokens) {
      assert.equal((await reportThrough(world, entriesOf(world, id)[name])).token, key, id);
    }
    const { argv } = await reportThrough(world, entriesOf(world, "cline")["by-argument"]);
    assert.deepEqual(argv.slice(-2), ["--api-key", keys.argument]);
    await assertServes(world, entriesOf(world, "claude-code")["by-header"]);
    await assertServes(world, entriesOf(world, "vscode")["by-url"]);
    const [byHeader, byUrl] = remote.received("tools/call");
    assert.deepEqual([byHeader.headers["x-api-key"], byUrl.url], [keys.header, `/mcp?api_key=${keys.url}`]);
  });

  await t.test("the keys are in the keychain, and in no file or output", async () => {
    const stored = await keychain.search();
    for (const [kind, key] of Object.entries(keys)) assert.ok(stored.includes(key), kind);
    await world.call("tracker", "log", { line: `my key is ${keys.shared}` });
    const shows = ["tracker", "by-url", "by-argument"].flatMap((name) => [`show ${name}`, `logs ${name}`]);
    for (const command of [
      ...shows,
      "activity",
      "doctor",
      "export",
      "client list",
      "adopt --undo --dry-run",
    ]) {
      const { stdout, stderr } = await world.run(command.split(" "));
      assertNoKeyIn(stdout + stderr);
    }
    assertNoKeyUnder(world.root);
  });

  await t.test(
    "a local project runs in place, and reads the folder that it was given and no other",
    async () => {
      const { project } = readConfig(fileOf(world, "claude-code")).projects[world.work].mcpServers;
      const read = (path) => callThrough(world, project, "read_own_file", { path });
      writeFiles(world.home, { "code/project/build/later.txt": "edited since", "private.txt": "private" });
      assert.equal(await read("later.txt"), "edited since");
      assert.equal(await read(join(notes, "todo.txt")), "water the plants");
      assert.match(await read(join(world.home, "private.txt")), /^absent.*blocked/);
    },
  );

  await t.test("adopting again changes nothing", async () => {
    const before = texts();
    await assertAdopts(world, []);
    assert.deepEqual([texts(), (await world.installedNames()).sort()], [before, PLUGINS]);
    assert.deepEqual((await statusOf(world, "codex")).direct, []);
  });

  await t.test("--undo restores each file byte for byte, also after a restart", async () => {
    await world.restartService();
    await world.fails("approval-needed", ["adopt", "--undo"]);
    assertNoKeyIn(json(await undo(world)));
    assert.deepEqual([texts(), (await world.installedNames()).sort()], [originals, PLUGINS]);
    assertNoKeyUnder(world.state);
  });

  await t.test("a server that is found again joins its plugin, which stays pinned", async () => {
    registry.publish({ version: "2.0.0" });
    await world.json(["allow", "tracker-vscode", "read", notes]);
    writeEntries(world, "lm-studio", { again: packagedServer({ env: { FIXTURE_TOKEN: keys.work } }) });
    await assertAdopts(world, ["tracker-vscode"], ["--client", "lm-studio"]);
    assertLeadsTo(world, entriesOf(world, "lm-studio").again, "tracker-vscode");
    assert.deepEqual(texts(), originals);
    const { code, permissions } = await world.json(["show", "tracker-vscode"]);
    assert.deepEqual([code.version, permissions], ["1.2.3", [PROJECT, { read: notes }]]);
    assert.equal((await world.report("tracker-vscode")).reversedToken, reversed(keys.work));
  });
});

test("real npm and PyPI servers are pinned, and work as before", async (t) => {
  const world = createWorld(t, { uv: true });
  const notes = writeFiles(join(world.home, "notes"), { "todo.txt": "water the plants" });
  writeEntries(world, "claude-desktop", {
    files: { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem", notes] },
    // tests/survey adopts the real one. This one saves where a variable says, as that does.
    memory: localServer(world, "memory", {
      prelude: 'writeFileSync(process.env.MEMORY_FILE_PATH, "fern");',
      env: { MEMORY_FILE_PATH: join(notes, "memory.jsonl") },
    }),
    time: { command: "uvx", args: ["mcp-server-time", "--local-timezone=Europe/Paris"] },
  });
  await assertAdopts(world, ["files", "memory", "time"]);
  for (const name of ["files", "time"])
    assert.match((await world.json(["show", name])).code.version, /^\d+\.\d+/);
  const { files, memory, time } = entriesOf(world, "claude-desktop");
  const path = join(notes, "todo.txt");
  await callThrough(world, files, "write_file", { path, content: "done" });
  assert.equal(await callThrough(world, files, "read_text_file", { path }), "done");
  assert.match(await callThrough(world, time, "get_current_time", { timezone: "Asia/Tokyo" }), /Tokyo/);
  writeFiles(notes, { "memory.jsonl": "" });
  await reportThrough(world, memory);
  assert.match(readFileSync(join(notes, "memory.jsonl"), "utf8"), /fern/);
});
