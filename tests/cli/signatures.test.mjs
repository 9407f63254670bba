// The four signature states, the trust store, and every way to tamper with what was signed.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { fixturePlugin, packageManifest, packFolder } from "../support/plugins.mjs";
import { createPublisher, writeChecksums } from "../support/signing.mjs";
import { APPROVE, createWorld, textOf } from "../support/world.mjs";

async function setUp(t) {
  const world = createWorld(t);
  const publisher = await createPublisher(world);
  const signedFolder = (options, signer = publisher) =>
    signer.signFolder(fixturePlugin(world, { publisher_key: signer.key, ...options }));
  return { world, publisher, signedFolder };
}

test("a signature is built-in, trusted, unknown-key or unsigned", async (t) => {
  const { world, publisher, signedFolder } = await setUp(t);
  const stateOf = async (source) => (await world.review(source, ["--offline"])).signature;
  const folder = await signedFolder();
  const lone = await publisher.sign(packageManifest(world, "npx", { publisher_key: publisher.key }));
  const signed = [folder, packFolder(world, folder), lone];
  assert.equal(await stateOf("memory"), "built-in");
  assert.equal(await stateOf(fixturePlugin(world)), "unsigned");
  assert.equal(await stateOf(fixturePlugin(world, { publisher_key: publisher.key })), "unsigned");
  for (const source of signed) assert.equal(await stateOf(source), "unknown-key");
  await world.json(["trust", "add", publisher.key]);
  for (const source of signed) assert.equal(await stateOf(source), "trusted");
});

test("--yes installs a trusted package, and an unknown key needs --allow-untrusted", async (t) => {
  const { world, publisher, signedFolder } = await setUp(t);
  const source = packFolder(world, await signedFolder({ files: { "deep/é b.txt": "inside" } }));
  assert.match(
    (await world.fails("approval-needed", ["install", source, ...APPROVE])).text,
    /--allow-untrusted/,
  );
  await world.json(["trust", "add", publisher.keyFile]);
  await world.json(["install", source, ...APPROVE]);
  assert.equal(textOf(await world.call("fixture", "read_own_file", { path: "deep/é b.txt" })), "inside");
});

test("the trust store adds, lists and removes keys, and refuses what is not one", async (t) => {
  const { world, publisher, signedFolder } = await setUp(t);
  const entry = { id: publisher.id, key: publisher.key, label: "the publisher" };
  assert.deepEqual(await world.json(["trust", "add", publisher.keyFile, "--label", entry.label]), entry);
  await world.fails("invalid-key", ["trust", "add", "RWnot-a-key"]);
  await world.restartService();
  assert.deepEqual(await world.json(["trust", "list"]), [entry]);
  await world.json(["trust", "remove", publisher.id]);
  assert.deepEqual(await world.json(["trust", "list"]), []);
  assert.equal((await world.review(await signedFolder())).signature, "unknown-key");
});

test("a tampered folder or package is refused, whatever the flags", async (t) => {
  const { world, publisher, signedFolder } = await setUp(t);
  const stranger = await createPublisher(world);
  await world.json(["trust", "add", publisher.key]);
  const append = (file) => (folder) => appendFileSync(join(folder, file), "\n");
  const tamperings = {
    "a changed file": [append("server.mjs"), /server\.mjs/],
    "a changed manifest": [append("plugin.yaml"), /plugin\.yaml/],
    "an unlisted file": [(folder) => writeFiles(folder, { "lib/extra.mjs": "" }), /extra\.mjs/],
    "an unlisted hidden file": [(folder) => writeFiles(folder, { ".npmrc": "" }), /\.npmrc/],
    "a missing file": [(folder) => rmSync(join(folder, "server.mjs")), /server\.mjs/],
    "a missing list": [(folder) => rmSync(join(folder, "SHA256SUMS")), /SHA256SUMS/],
    "a list made again": [(folder) => writeChecksums(writeFiles(folder, { "server.mjs": "" })), /signature/],
    "a stranger's signature": [(folder) => stranger.signFolder(folder), new RegExp(stranger.id)],
    "an empty signature": [(folder) => writeFiles(folder, { "SHA256SUMS.minisig": "" }), /signature/],
    "a changed trusted comment": [
      (folder) => {
        const file = join(folder, "SHA256SUMS.minisig");
        writeFileSync(file, readFileSync(file, "utf8").replace("timestamp:", "timestamp:9"));
      },
      /signature/,
    ],
  };
  for (const [name, [tamper, cause]] of Object.entries(tamperings)) {
    await t.test(name, async () => {
      const folder = await signedFolder();
      await tamper(folder);
      for (const source of [folder, packFolder(world, folder)]) {
        assert.match((await world.installFails("bad-signature", source)).message, cause);
      }
    });
  }
  await assertNothingInstalled(world);
});

test("a changed byte in a signed lone manifest is refused", async (t) => {
  const { world, publisher } = await setUp(t);
  await startNpmRegistry(world);
  const manifest = await publisher.sign(packageManifest(world, "npx", { publisher_key: publisher.key }));
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace("1.0.0", "1.0.1"));
  await world.fails("bad-signature", ["review", manifest]);
  await world.installFails("bad-signature", manifest);
});

test("approval pins the signer", async (t) => {
  const { world, signedFolder } = await setUp(t);
  await world.install(await signedFolder());
  await world.installFails("signer-changed", await signedFolder({}, await createPublisher(world)));
  await world.installFails("signer-changed", fixturePlugin(world));
  assert.equal((await world.install(await signedFolder({ version: "2.0.0" }))).version, "2.0.0");
});
