// Manifests as people save them, broken ones, and their limits.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { writeManifest } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";

const YAML = `name: saved
version: 1.0.0
description: Café
server:
  command: node
  args: [--port, 8080, 1.10, 007]
  env: {RETRIES: 3, DEBUG: true}
`;

test("a manifest loads the same however it was saved", async (t) => {
  const world = createWorld(t);
  const args = ["--port", "8080", "1.10", "007"];
  const forms = {
    "mon plugin é.yml": YAML,
    "utf-16.yaml": Buffer.from(`\ufeff${YAML.replaceAll("\n", "\r\n")}`, "utf16le"),
  };
  for (const [file, content] of Object.entries(forms)) {
    const { description, launch } = await world.review(writeManifest(world, content, file));
    const loaded = [description, launch.command.slice(1), launch.env.RETRIES, launch.env.DEBUG];
    assert.deepEqual(loaded, ["Café", args, "3", "true"], file);
  }
});

test("a broken manifest's error names the cause and the place", async (t) => {
  const world = createWorld(t);
  const cases = {
    "a short version": [YAML.replace("1.0.0", "1.0"), /lone\.yaml:2:10: .*1\.0\.0/],
    "an empty file": ["", /empty/],
    "UTF-16 without its mark": [Buffer.from(YAML, "utf16le"), /byte order mark/],
  };
  for (const [name, [content, cause]] of Object.entries(cases)) {
    await t.test(name, async () => {
      assert.match(
        (await world.installFails("invalid-manifest", writeManifest(world, content))).message,
        cause,
      );
    });
  }
  await assertNothingInstalled(world);
});

test("a newer manifest asks for an update of Plugyard", async (t) => {
  const world = createWorld(t);
  const source = writeManifest(world, "manifest_version: 2\nservers: []\n");
  assert.match((await world.installFails("manifest-too-new", source)).text, /update Plugyard/);
});

test("an unknown key is a warning with the nearest known one", async (t) => {
  const world = createWorld(t);
  const { warnings } = await world.review(writeManifest(world, `${YAML}permisions: []\n`));
  assert.match(warnings.join("\n"), /permisions.*permissions/);
});

test("a manifest past a limit is refused with that limit", async (t) => {
  const world = createWorld(t);
  const huge = writeManifest(world, YAML);
  truncateSync(huge, 64 * 2 ** 30);
  const cases = [
    [huge, /1 MiB/],
    [writeManifest(world, `${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`, "deep.json"), /nested/],
  ];
  for (const [source, limit] of cases) {
    assert.match((await world.fails("over-limit", ["review", source])).message, limit);
  }
});

test("a source that is not there is named", async (t) => {
  const world = createWorld(t);
  assert.match((await world.fails("source-not-found", ["review", "./absent.yaml"])).message, /absent\.yaml/);
  assert.match((await world.fails("source-not-found", ["review", "filesystme"])).text, /filesystem/);
});
