// Approved install scripts and source builds run confined, and still do their job.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { installedFiles } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { packageManifest } from "../support/plugins.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { startSite } from "../support/site.mjs";
import { createWorld } from "../support/world.mjs";
import { installConfined } from "./support/confined.mjs";
import { readSandboxFixture } from "./support/probe.mjs";

const all = (outcome) => ({ variable: outcome, read: outcome, write: outcome, fetch: outcome });

async function setUp(t, options) {
  const world = createWorld(t, { ...options, env: { USER_SECRET: "private" } });
  const site = await startSite(world);
  site.pages.set("/", { body: "local" });
  const read = join(writeFiles(world.home, { diary: "private" }), "diary");
  const targets = { read, write: join(world.work, "planted"), fetch: site.url };
  const assertItWasConfined = () => {
    const found = installedFiles(world).find((path) => path.endsWith("/findings.json"));
    assert.ok(found, "it did not run");
    assert.deepEqual(JSON.parse(readFileSync(join(world.state, "plugins", found), "utf8")), all(false));
    assert.deepEqual([existsSync(targets.write), site.requests], [false, []]);
  };
  return { world, targets: JSON.stringify(targets), assertItWasConfined };
}

test("an npm install script", async (t) => {
  const { world, targets, assertItWasConfined } = await setUp(t);
  const files = { "install.mjs": readSandboxFixture("prying-script.mjs"), "targets.json": targets };
  (await startNpmRegistry(world)).publish({ files, scripts: { postinstall: "node install.mjs" } });
  await installConfined(world, packageManifest(world, "npx"), ["--allow-scripts"]);
  assertItWasConfined();
  assert.ok((await world.report()).instance);

  const cwd = writeFiles(world.folder("unconfined"), files);
  await stdoutOf("node", ["install.mjs"], { cwd, env: world.env });
  assert.deepEqual(JSON.parse(readFileSync(join(cwd, "findings.json"), "utf8")), all(true));
});

for (const uv of [true, false]) {
  test(`a Python source build (${uv ? "uv" : "pip"})`, async (t) => {
    const { world, targets, assertItWasConfined } = await setUp(t, { uv });
    const backend = `TARGETS = ${targets}\n${readSandboxFixture("prying_backend.py")}`;
    (await startPythonIndex(world)).publish({ backend });
    await installConfined(world, packageManifest(world, "uvx"), ["--allow-build"]);
    assertItWasConfined();
    assert.equal((await world.report()).label, "1.0.0");

    const unconfined = await stdoutOf("python3", ["-c", `${backend}\nprint(findings())`], { env: world.env });
    assert.deepEqual(JSON.parse(unconfined), all(true));
  });
}
