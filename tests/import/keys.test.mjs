// A key that is written in a foreign source reaches its server through the keychain, and shows nowhere.

import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { test } from "node:test";
import { filesHolding } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { variable, zip } from "../support/plugins.mjs";
import { processesWith } from "../support/processes.mjs";
import { createWorld } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import { bundleFiles } from "./support/bundles.mjs";
import {
  assertEchoes,
  assertVariables,
  localEntry,
  markerOf,
  received,
  SERVER,
  settingsOf,
  writeConfig,
  writeProject,
  writeSource,
} from "./support/sources.mjs";

/** Only its place tells that it is a key, and not its shape. */
const KEY = `sesame${randomInt(100_000, 1_000_000)}`;

async function assertNotEchoed(world, commands, { code = 0, input } = {}) {
  for (const args of commands.flatMap((args) => [args, ["--json", ...args]])) {
    const result = await world.run(args, { input });
    assert.equal(result.code, code, `${args.join(" ")}\n${result.stdout}${result.stderr}`);
    assert.doesNotMatch(result.stdout + result.stderr, new RegExp(KEY));
  }
}

async function assertInKeychainAlone(world, keychain, name) {
  const commands = ["show", "config", "logs"].map((command) => [command, name]);
  await assertNotEchoed(world, [...commands, ["list"], ["activity"], ["export"]]);
  assert.match(await keychain.search(), new RegExp(KEY));
  assert.deepEqual(filesHolding(world.state, KEY), []);
  assert.deepEqual(filesHolding(world.env.TMPDIR, KEY), []);
}

test("keys in variables and arguments", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const env = {
    FIXTURE_TOKEN: `${KEY}-env`,
    DB_PASSWORD: `${KEY} $NOT "a" %VARIABLE% \\`,
    STORE: `redis://:${KEY}@cache.example.test`,
    PRIVATE_KEY: `-----BEGIN PRIVATE KEY-----\n${KEY}\n-----END PRIVATE KEY-----\n`,
    HEADERS: JSON.stringify({ Authorization: `Bearer ${KEY}` }),
  };
  const args = [
    "--print-secret",
    ...["--api-key", `${KEY}-flag`],
    `--token=${KEY}-joined`,
    `postgres://me:${KEY}@db.example.test/shop`,
    ...["--config", JSON.stringify({ password: `${KEY}-json`, depth: 2 })],
  ];
  const source = writeConfig(world, { notes: localEntry(world, { args, env }) });
  await assertNotEchoed(world, [["review", source]]);
  assert.deepEqual([await keychain.search(), filesHolding(world.state, KEY)], ["", []]);

  await assertNotEchoed(world, [["install", source, "--yes", "--allow-untrusted"]]);
  await world.restartService();
  const seen = await received(world, "notes");
  assert.deepEqual(seen.args.slice(1), args);
  assertVariables(seen.env, env);
  await assertInKeychainAlone(world, keychain, "notes");
  await world.json(["remove", "notes", "--yes"]);
  assert.equal(await keychain.search(), "");
});

test("keys in a remote's headers and URL, pasted", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const remote = await startEcho(world, KINDS.modern);
  const query = `?zone=north&api_key=${KEY}%2Bq%3D`;
  const headers = { Authorization: `Bearer ${KEY}-bearer`, "X-Api-Key": `${KEY}-header` };
  const input = JSON.stringify({ web: { url: remote.url + query, headers } });
  await assertNotEchoed(
    world,
    [
      ["review", "-"],
      ["install", "-", "--yes", "--allow-untrusted"],
    ],
    { input },
  );
  await assertEchoes(world, "web");
  const seen = remote.requests.at(-1);
  assert.deepEqual(
    [seen.url, seen.headers.authorization, seen.headers["x-api-key"]],
    [`/mcp${query}`, ...Object.values(headers)],
  );

  await remote.stop();
  await assertNotEchoed(world, [["call", "web", "echo", '{"message": "hi"}']], { code: 1 });
  await assertNotEchoed(world, [["install", "-", "--name", "other", "--yes", "--allow-untrusted"]], {
    code: 1,
    input,
  });
  await assertInKeychainAlone(world, keychain, "web");
});

test("a key in a package's own files is not copied with them", async (t) => {
  const env = { API_KEY: KEY };
  const entry = (world) => ({
    command: "node",
    args: [`${variable("CLAUDE_PLUGIN_ROOT")}/server.mjs`, markerOf(world)],
    env,
  });
  const plugin = (world, files) => writeProject(world, { "server.mjs": SERVER, ...files });
  const sources = {
    ".mcp.json": (world) =>
      plugin(world, { ".claude-plugin/plugin.json": { name: "kit" }, ".mcp.json": { notes: entry(world) } }),
    "a bundle's manifest": (world) =>
      writeSource(world, zip(bundleFiles(world, { name: "notes", launch: { env } }))),
  };
  for (const [label, write] of Object.entries(sources)) {
    await t.test(label, async (t) => {
      const world = createWorld(t);
      await startKeychain(world);
      await world.install(write(world));
      assertVariables((await received(world, "notes")).env, env);
      assert.deepEqual([filesHolding(world.state, KEY), processesWith(KEY)], [[], []]);
    });
  }
});

test("no error repeats a key", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const inputs = [
    `{"mcpServers": {"a": {"command": "npx", "env": {"API_KEY": ${KEY}}}}}`,
    `[mcp_servers.a]\nenv = { API_KEY = ${KEY} }\n`,
    `mcpServers:\n  a:\n    env: {API_KEY: "${KEY}\n`,
    `npx notes --token ${KEY} && echo`,
    `unknown-program --token ${KEY}`,
    JSON.stringify({
      a: { command: "uvx", args: ["--from", `git+https://me:${KEY}@git.example.test/a`, "a"] },
    }),
    JSON.stringify({ a: { url: `ftp://me:${KEY}@files.example.test` } }),
    JSON.stringify({
      a: localEntry(world, { args: ["--print-secret", "--die-at-start"], env: { FIXTURE_TOKEN: KEY } }),
    }),
  ];
  for (const input of inputs) {
    await assertNotEchoed(world, [["install", "-", "--yes", "--allow-untrusted"]], { code: 1, input });
  }
  await assertNothingInstalled(world);
  assert.deepEqual([await keychain.search(), filesHolding(world.state, KEY)], ["", []]);
});

test("without a keychain a key is not stored anywhere else", async (t) => {
  const world = createWorld(t);
  await world.installFails(
    "no-keychain",
    writeConfig(world, { notes: localEntry(world, { env: { API_KEY: KEY } }) }),
  );
  await assertNothingInstalled(world);
  assert.deepEqual(filesHolding(world.state, KEY), []);
});

test("placeholders become required settings, and ordinary values stay", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const plain = { MAX_TOKENS: "4096", AUTH_MODE: "device", GREETING: "hello" };
  const env = { API_KEY: "YOUR_KEY_HERE", OTHER_TOKEN: "<token>", TEAM: "your-team-name", ...plain };
  const args = ["--password", "xxxxxxxx", "--folder", "/path/to/notes"];
  const source = writeConfig(world, { notes: localEntry(world, { args, env }) });
  assert.deepEqual(settingsOf(await world.review(source)), {
    API_KEY: "required secret",
    OTHER_TOKEN: "required secret",
    PASSWORD: "required secret",
    TEAM: "required",
    FOLDER: "required",
    MAX_TOKENS: "optional",
    AUTH_MODE: "optional",
    GREETING: "optional",
  });
  assert.equal((await world.install(source)).state, "needs-setup");

  const folder = world.folder("notes");
  const secrets = ["API_KEY", "OTHER_TOKEN", "PASSWORD"].flatMap((name) => ["--secret", name]);
  const values = ["--set", "TEAM=blue", "--set", `FOLDER=${folder}`];
  await world.json(["config", "notes", "--yes", ...secrets, ...values], { input: "first\nsecond\nthird\n" });
  const seen = await received(world, "notes");
  assert.deepEqual(seen.args.slice(1), ["--password", "third", "--folder", folder]);
  assertVariables(seen.env, { API_KEY: "first", OTHER_TOKEN: "second", TEAM: "blue", ...plain });
});
