// Where a newer version is looked for.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { readFiles } from "../support/files.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { fixturePlugin, packageManifest, packFolder, writeManifest, zip } from "../support/plugins.mjs";
import { startSecureSite } from "../support/site.mjs";
import { APPROVE_UNTRUSTED, createWorld, textOf } from "../support/world.mjs";
import {
  assertRuns,
  attentionOf,
  createReleases,
  installFirst,
  reasonToStay,
  show,
  update,
} from "./support/releases.mjs";

const check = async (world, name = "fixture") => (await world.json(["update", name, "--check"]))[0];

test("a folder", async (t) => {
  const world = createWorld(t);
  const { publish, publisher, folder } = await installFirst(world);

  await t.test("is checked by semver, which installs nothing", async () => {
    assert.equal((await check(world)).available, null);
    await publish("1.10.0");
    assert.equal((await check(world)).available, "1.10.0");
    assert.deepEqual(await attentionOf(world), ["update"]);
    await assertRuns(world, "1.0.0");
    await update(world);
    assert.deepEqual(await attentionOf(world), []);
    await publish("1.9.0");
    assert.equal((await check(world)).available, null);
  });

  await t.test("is left alone while the plugin is held", async () => {
    await publish("2.0.0");
    await check(world);
    await world.json(["update", "fixture", "--hold"]);
    assert.match(await reasonToStay(world), /held/);
    assert.deepEqual((await world.json(["update", "--yes"])).updated, []);
    assert.deepEqual(await attentionOf(world), []);
    await world.json(["update", "fixture", "--unhold"]);
    await update(world);
    await assertRuns(world, "2.0.0");
  });

  await t.test("that is gone is named, and does not stop the other plugins' updates", async () => {
    const other = await createReleases(world);
    await world.install(await other.publish("1.0.0"), ["--name", "renamed"]);
    await other.publish("1.1.0");
    rmSync(folder, { recursive: true });
    assert.ok((await check(world)).problem.includes(folder));
    const { code, stdout } = await world.run(["--json", "update", "--yes"]);
    const { skipped } = JSON.parse(stdout);
    assert.deepEqual([code, skipped.map(({ name }) => name)], [1, ["fixture"]]);
    await assertRuns(world, "1.1.0", "renamed");
  });

  await t.test("gives way to the package file that --from names", async () => {
    const moved = await createReleases(world, { signer: publisher });
    const file = packFolder(world, await moved.publish("3.0.0"));
    await update(world, ["--yes", "--from", file]);
    writeFileSync(file, zip(readFiles(await moved.publish("3.1.0"))));
    await update(world);
    await assertRuns(world, "3.1.0");
  });

  await t.test("that holds another plugin of the same signer is no harmless update", async () => {
    const other = await createReleases(world, { signer: publisher, name: "other" });
    const { code } = await world.run(["update", "fixture", "--yes", "--from", await other.publish("9.0.0")]);
    assert.equal(code, 1);
    await assertRuns(world, "3.1.0");
  });
});

test("an HTTPS URL is fetched again, and its failure changes nothing", async (t) => {
  const world = createWorld(t);
  const site = await startSecureSite(world);
  world.env.SSL_CERT_FILE = site.authority;
  const { publish } = await createReleases(world);
  const serve = async (version) =>
    site.pages.set("/fixture.plugyard", { body: zip(readFiles(await publish(version))) });
  await serve("1.0.0");
  await world.install(`${site.url}/fixture.plugyard`);
  await serve("1.1.0");
  await update(world);
  site.pages.clear();
  assert.match((await check(world)).problem, /nothing to download/);
  await assertRuns(world, "1.1.0");
});

test("a linked project has no versions", async (t) => {
  const world = createWorld(t);
  await world.install(fixturePlugin(world), ["--link"]);
  assert.match(await reasonToStay(world), /no source with versions/);
});

test("an npm package", async (t) => {
  const world = createWorld(t);
  const registry = await startNpmRegistry(world);
  const publish = (version) => registry.publish({ version, files: { "edition.txt": version } });
  const edition = async (name) => textOf(await world.call(name, "read_own_file", { path: "edition.txt" }));
  const entry = { command: "npx", args: ["-y", "fixture-server@1.0.0", "--label=own"] };
  const sources = {
    named: "npm:fixture-server",
    snippet: writeManifest(world, JSON.stringify({ mcpServers: { notes: entry } }), "mcp.json"),
    manifest: packageManifest(world, "npx"),
  };
  publish("1.0.0");
  for (const [name, source] of Object.entries(sources)) await world.install(source, ["--name", name]);
  rmSync(sources.snippet);
  publish("1.1.0");

  for (const name of Object.keys(sources)) {
    await t.test(`is updated from its registry: ${name}`, async () => {
      assert.match((await check(world, name)).available, /1\.1\.0/);
      await update(world, APPROVE_UNTRUSTED, { name });
      assert.equal(await edition(name), "1.1.0");
    });
  }

  await t.test("keeps its arguments, and goes to the version that --from names", async () => {
    assert.equal((await world.report("snippet")).label, "own");
    const from = ["--from", "npm:fixture-server@1.0.0"];
    await world.fails("approval-needed", ["update", "named", ...APPROVE_UNTRUSTED, ...from]);
    await update(world, [...APPROVE_UNTRUSTED, "--accept-changes", ...from], { name: "named" });
    assert.equal(await edition("named"), "1.0.0");
  });

  await t.test("stays at the version that a manifest pins", async () => {
    const pinned = packageManifest(world, "npx", { spec: "fixture-server@1.0.0" });
    await world.install(pinned);
    assert.equal((await check(world)).available, null);
    const next = readFileSync(pinned, "utf8").replaceAll("1.0.0", "1.1.0");
    writeFileSync(pinned, next);
    assert.equal((await check(world)).available, "1.1.0");
  });

  await t.test("is rolled back with the registry gone", async () => {
    registry.stop();
    await world.json(["rollback", "snippet", "--yes"]);
    assert.deepEqual([await edition("snippet"), (await show(world, "snippet")).version], ["1.0.0", "1.0.0"]);
  });
});
