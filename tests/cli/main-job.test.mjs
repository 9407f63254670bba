// The main job from end to end, with real packages, a real keychain and the official client.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { basename, join } from "node:path";
import { test } from "node:test";
import { connect, toolNames } from "../support/clients.mjs";
import { cacheSettings } from "../support/environment.mjs";
import { filesHolding, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { variable, writeManifest } from "../support/plugins.mjs";
import { createPublisher } from "../support/signing.mjs";
import { createWorld, textOf } from "../support/world.mjs";

const FILESYSTEM = "@modelcontextprotocol/server-filesystem";
const TIME = "pypi:mcp-server-time==2026.10.19";
const IN_TOKYO = { timezone: "Asia/Tokyo" };

test("a signed manifest is reviewed, installed and used from an AI client", async (t) => {
  const world = createWorld(t, { uv: true, asUser: true });
  const keychain = await startKeychain(world);
  const publisher = await createPublisher(world);
  const notes = writeFiles(world.folder("my notés"), { "todo.txt": "water the plants" });
  const token = `token-${randomUUID()}`;
  const readTodo = { path: join(notes, "todo.txt") };
  const manifest = await publisher.sign(
    writeManifest(world, {
      name: "notes",
      publisher_key: publisher.key,
      server: { command: "npx", args: ["-y", `${FILESYSTEM}@2026.8.31`, variable("FOLDER")] },
      config: [
        { name: "FOLDER", type: "directory", required: true },
        { name: "API_TOKEN", secret: true, required: true },
      ],
      permissions: [{ read: variable("FOLDER") }],
    }),
  );
  await world.json(["trust", "add", publisher.keyFile]);

  const settings = ["--set", `FOLDER=${notes}`];
  const review = await world.review(manifest, settings);
  assert.equal(review.signature, "trusted");
  assert.equal(review.signer_key_id, publisher.id);
  assert.deepEqual(review.permissions, [{ read: notes }]);
  assert.deepEqual([review.code.name, review.code.version], [FILESYSTEM, "2026.8.31"]);
  assert.equal(basename(review.launch.command[0]), "node");
  assert.equal(review.launch.command.at(-1), notes);
  assert.match(review.warnings.join("\n"), /manifest signed, code not covered/);

  const approval = ["install", manifest, ...settings, "--secret", "API_TOKEN", "--approve", review.digest];
  const [installed] = await world.json(approval, { input: `${token}\n` });
  assert.deepEqual([installed.state, installed.enabled, installed.auto_start], ["ready", true, false]);
  assert.deepEqual((await world.json(["show", "notes"])).launch, review.launch);
  assert.ok((await keychain.search()).includes(token));
  await world.install(TIME, ["--name", "time"]);

  await t.test("one connection lists and calls both plugins", async () => {
    const client = await connect(world);
    const names = await toolNames(client);
    assert.ok(
      names.includes("notes__read_text_file") && names.includes("time__get_current_time"),
      `${names}`,
    );
    const todo = await client.callTool({ name: "notes__read_text_file", arguments: readTodo });
    assert.equal(textOf(todo), "water the plants");
    const time = await client.callTool({ name: "time__get_current_time", arguments: IN_TOKYO });
    assert.match(JSON.parse(textOf(time)).datetime, /\+09:00$/);
    await client.close();
  });

  await t.test("with --plugin the names pass unchanged", async () => {
    const client = await connect(world, { args: ["--plugin", "time"] });
    assert.deepEqual((await toolNames(client)).sort(), ["convert_time", "get_current_time"]);
    assert.match(textOf(await client.callTool({ name: "get_current_time", arguments: IN_TOKYO })), /Tokyo/);
    await client.close();
  });

  await t.test("with auto_start it runs after the service restarts", async () => {
    assert.equal((await world.json(["auto-start", "notes", "on"])).auto_start, true);
    await world.restartService();
    await world.untilState("notes", "running");
    assert.equal((await world.json(["show", "time"])).state, "ready");
  });

  await t.test("a start needs no package manager and no download cache", async () => {
    await world.json(["service", "stop"]);
    world.hidePrograms(/^(npm|npx|uvx?|pip[\d.]*)$/);
    Object.assign(world.env, cacheSettings(world.folder("empty-cache")));
    assert.equal(textOf(await world.call("notes", "read_text_file", readTodo)), "water the plants");
    assert.match(textOf(await world.call("time", "get_current_time", IN_TOKYO)), /Tokyo/);
  });

  assert.deepEqual(filesHolding(world.state, token), []);
});

test("without uv, a PyPI package is installed with venv and pip", async (t) => {
  const world = createWorld(t);
  const { name } = await world.install(TIME);
  const { code } = await world.json(["show", name]);
  assert.deepEqual([code.name, code.version], ["mcp-server-time", "2026.10.19"]);
  assert.ok(code.dependencies > 0);
  const client = await connect(world);
  const time = await client.callTool({ name: `${name}__get_current_time`, arguments: IN_TOKYO });
  assert.match(textOf(time), /Tokyo/);
});
