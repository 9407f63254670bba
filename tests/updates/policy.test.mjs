// An administrator's policy limits what is installed and what starts.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { readFiles } from "../support/files.mjs";
import { fixturePlugin, zip } from "../support/plugins.mjs";
import { createWorld, FULL_ACCESS, textOf, warningCodes } from "../support/world.mjs";
import {
  ACCEPT,
  assertRuns,
  createReleases,
  installFirst,
  secretFileOf,
  show,
  update,
} from "./support/releases.mjs";

const HOST_MODE = { server: { mode: "host" } };

function createManagedWorld(t) {
  const world = createWorld(t);
  const file = join(world.root, "policy.json");
  world.env.PLUGYARD_POLICY = file;
  const impose = (policy) =>
    writeFileSync(file, typeof policy === "string" ? policy : JSON.stringify(policy));
  return { world, impose, lift: () => rmSync(file) };
}

async function assertRefused(world, source, reason) {
  assert.ok(warningCodes(await world.review(source)).includes("policy"));
  const error = await world.installFails("policy", source, FULL_ACCESS);
  assert.match(error.message, reason);
  assert.ok(error.message.includes(world.env.PLUGYARD_POLICY));
  return error;
}

async function assertAllowed(world, source) {
  assert.ok(!warningCodes(await world.review(source)).includes("policy"));
  assert.equal((await world.install(source)).state, "ready");
  await world.json(["remove", "fixture", "--yes"]);
}

test("a policy", async (t) => {
  const { world, impose } = createManagedWorld(t);
  const [ours, theirs] = [await createReleases(world), await createReleases(world)];
  for (const { publish } of [ours, theirs]) await publish("1.0.0");
  const unsigned = fixturePlugin(world);

  await t.test("requires a trusted signature, and says whom to ask", async () => {
    impose({ require_signatures: true, message: "Ask the help desk." });
    assert.equal((await assertRefused(world, unsigned, /signature/)).hint, "Ask the help desk.");
    await assertRefused(world, theirs.folder, /signature/);
    await world.json(["trust", "add", theirs.publisher.key, "--yes"]);
    await assertAllowed(world, theirs.folder);
  });

  await t.test("limits the keys, whatever the user trusts", async () => {
    impose({ require_signatures: true, allowed_keys: [ours.publisher.key] });
    await assertRefused(world, theirs.folder, /key/);
    await assertAllowed(world, ours.folder);
  });

  await t.test("limits the catalogs", async () => {
    const [allowed, other] = [world.folder("allowed"), world.folder("other")];
    const { key, keyFile } = ours.publisher;
    writeFileSync(join(allowed, "fixture.plugyard"), zip(readFiles(ours.folder)));
    await world.json(["catalog", "index", allowed, "--key", secretFileOf(ours.publisher)]);
    impose({ allowed_catalogs: [allowed] });
    await world.fails("policy", ["catalog", "add", other, "--key", key, "--yes"]);
    await world.json(["catalog", "add", allowed, "--key", keyFile, "--yes"]);
    await assertAllowed(world, "fixture");
    assert.ok(warningCodes(await world.review("memory", ["--offline"])).includes("policy"));
    assert.doesNotMatch(JSON.stringify(await world.json(["search", "memory"])), /"name":"memory"/);

    impose({ allowed_catalogs: ["built-in"] });
    await world.installFails("policy", "fixture");
    assert.ok(!warningCodes(await world.review("memory", ["--offline"])).includes("policy"));
  });

  await t.test("holds for the very next search", async () => {
    const findsMemory = async () =>
      (await world.json(["search", "memory"])).some(({ name }) => name === "memory");
    impose({ allowed_catalogs: [] });
    assert.equal(await findsMemory(), false);
    impose({ allowed_catalogs: ["built-in"] });
    assert.equal(await findsMemory(), true);
  });

  await t.test("that is malformed allows nothing", async () => {
    impose("{");
    assert.match((await world.installFails("policy", ours.folder)).message, /cannot be read/);
  });
});

test("a policy that comes after the install", async (t) => {
  const { world, impose, lift } = createManagedWorld(t);
  const { publish } = await installFirst(world, HOST_MODE, FULL_ACCESS);
  await world.json(["stop", "fixture"]);
  impose({ forbid_host_mode: true });

  await t.test("stops the next start, and the model is told why", async () => {
    const result = await (await connect(world)).callTool({ name: "fixture__read_note", arguments: {} });
    assert.equal(result.isError, true, textOf(result));
    assert.match(textOf(result), /policy/);
  });

  await t.test("stops nothing once it is lifted", async () => {
    lift();
    const result = await (await connect(world)).callTool({ name: "fixture__read_note", arguments: {} });
    assert.ok(!result.isError, textOf(result));
    impose({ forbid_host_mode: true });
  });

  await t.test("shows in the plugin's state and in doctor", async () => {
    await world.restartService();
    assert.match((await show(world)).reason, /policy/);
    assert.match((await world.run(["doctor"])).stdout, /forbids plugins that are not confined/);
    await world.fails("policy", ["start", "fixture"]);
  });

  await t.test("allows only an update that complies, and no rollback from it", async () => {
    await publish("2.0.0");
    await world.fails("policy", ["update", "fixture", ...ACCEPT, "--full-access"]);
    await publish("2.0.0", { server: {} });
    await update(world, ACCEPT);
    await world.fails("policy", ["rollback", "fixture", "--yes"]);
    await assertRuns(world, "2.0.0");
    lift();
    await world.json(["rollback", "fixture", ...ACCEPT]);
    await assertRuns(world, "1.0.0");
  });
});
