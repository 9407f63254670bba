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
  const server = { command: "node", args, env: { RETRIES: 3, DEBUG: true } };
  const utf16 = () => Buffer.from(`\ufeff${YAML.replaceAll("\n", "\r\n")}`, "utf16le");
  const forms = {
    "plain.yaml": YAML,
    "bom.yaml": `\ufeff${YAML}`,
    "crlf.yaml": YAML.replaceAll("\n", "\r\n"),
    "utf-16le.yaml": utf16(),
    "utf-16be.yaml": utf16().swap16(),
    "mon plugin é.yml": YAML,
    "plugin.json": JSON.stringify({ name: "saved", version: "1.0.0", description: "Café", server }),
    "plugin.toml": `name = "saved"\nversion = "1.0.0"\ndescription = "Café"\n[server]\ncommand = "node"
args = ["--port", 8080, 1.10, "007"]\nenv = { RETRIES = 3, DEBUG = true }\n`,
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
    "a bad name": [YAML.replace("saved", "../My Plugin"), /lone\.yaml:1:7: .*my-plugin/],
    "bad YAML": ["name: [unclosed\nversion: 1.0.0\n", /lone\.yaml:\d+:\d+: .*YAML/],
    "a mistyped permission": [`${YAML}permissions:\n  - netwrok: example.com\n`, /lone\.yaml:9:.*network/],
    "a key twice": [`${YAML}name: again\n`, /lone\.yaml:8:1: .*twice/],
    "no server": ["name: saved\nversion: 1.0.0\n", /server/],
    "an empty file": ["", /empty/],
    "another encoding": [Buffer.from(YAML, "latin1"), /UTF-8/],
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
  const laughs = Array.from({ length: 9 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]\n`);
  const huge = writeManifest(world, YAML);
  truncateSync(huge, 64 * 2 ** 30);
  const cases = [
    [writeManifest(world, `${YAML}#${"x".repeat(2 ** 20)}`), /1 MiB/],
    [huge, /1 MiB/],
    [writeManifest(world, `${YAML}deep: ${"[".repeat(100)}${"]".repeat(100)}`), /nested/],
    [writeManifest(world, `${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`, "deep.json"), /nested/],
    [writeManifest(world, `${YAML}l0: &l0 [ha]\n${laughs.join("")}`), /aliases/],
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
