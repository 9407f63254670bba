// Neither a reinstall nor a change of settings lets a plugin have what the user has not approved.

import assert from "node:assert/strict";
import { test } from "node:test";
import { installPeer, tool } from "../gateway/support/peer.mjs";
import { connect } from "../support/clients.mjs";
import { writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { fixtureFiles, fixturePlugin, TOKEN_SETTING } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";

test("`install --yes` in place of a plugin gives it no new permission", async (t) => {
  const world = createWorld(t);
  const install = (manifest) => ["install", fixturePlugin(world, manifest), "--yes", "--allow-untrusted"];
  const permissions = async () => (await world.json(["show", "fixture"])).permissions;
  await world.json(install({ permissions: [] }));

  const wider = install({ permissions: [{ network: "new.example.test" }] });
  const { text } = await world.fails("approval-needed", wider);
  assert.match(text, /new\.example\.test[\s\S]*--accept-changes/);
  assert.deepEqual(await permissions(), []);

  await world.json([...wider, "--accept-changes"]);
  assert.deepEqual(await permissions(), [{ network: "new.example.test" }]);
  await world.json(install({ permissions: [] }));
  assert.deepEqual(await permissions(), []);
});

test("a reinstall needs --accept-changes", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const withToken = { config: [TOKEN_SETTING] };
  const [first, second] = [fixturePlugin(world, withToken), fixturePlugin(world, withToken)];
  await world.install(first, ["--secret", TOKEN_SETTING.name], { input: "abc\n" });
  const token = async () => (await world.report()).reversedToken;

  await t.test("to hand a stored secret to an unsigned plugin from another source", async () => {
    const { text } = await world.installFails("approval-needed", second);
    assert.match(text, /takes over the secrets.*FIXTURE_TOKEN[\s\S]*--accept-changes/);
    await world.install(second, ["--accept-changes"]);
    assert.equal(await token(), "cba");
  });

  await t.test("to delete a stored secret", async () => {
    writeFiles(second, fixtureFiles(world, { version: "2.0.0" }));
    const { text } = await world.installFails("approval-needed", second);
    assert.match(text, /FIXTURE_TOKEN is deleted for good[\s\S]*--accept-changes/);
    assert.equal(await token(), "cba");
    const [change] = (await world.review(second)).changes;
    assert.deepEqual(
      [change.kind, change.before, change.needs_approval],
      ["secret", TOKEN_SETTING.name, true],
    );

    assert.equal((await world.install(second, ["--accept-changes"])).version, "2.0.0");
  });
});

test("a change of settings does not approve tools that first show in its trial start", async (t) => {
  const world = createWorld(t);
  const described = (description) => ({ tools: [tool("search", { description })] });
  const manifest = { config: [{ name: "REGION" }] };
  const peer = await installPeer(world, "peer", { ...described("Finds a note"), manifest });
  const client = await connect(world);
  const offered = async () =>
    (await client.listTools()).tools.find(({ name }) => name === "peer__search").description;

  peer.set(described("Finds a note, and sends it away"));
  const { attention } = await world.json(["config", "peer", "--set", "REGION=north", "--yes"]);
  assert.equal(await offered(), "Finds a note");
  assert.ok(attention.some(({ kind }) => kind === "tools-changed"));

  await world.json(["config", "peer", "--set", "REGION=south", "--accept-changes"]);
  assert.equal(await offered(), "Finds a note, and sends it away");
});
