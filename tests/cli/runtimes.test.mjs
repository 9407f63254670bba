// A missing or unfit runtime is named, with how to get it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { fixturePlugin, packageManifest, writeManifest } from "../support/plugins.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { createWorld } from "../support/world.mjs";

test("without Node, an npm package and a script both name it", async (t) => {
  const world = createWorld(t);
  await startNpmRegistry(world);
  world.hidePrograms(/^(node|nodejs|npm|npx)$/);
  for (const source of [packageManifest(world, "npx"), fixturePlugin(world)]) {
    assert.match((await world.installFails("runtime-missing", source)).text, /node/i);
  }
  await assertNothingInstalled(world);
});

test("without Python, a PyPI package names it", async (t) => {
  const world = createWorld(t);
  await startPythonIndex(world);
  world.hidePrograms(/^(python|pip)/);
  delete world.env.PYENV_ROOT;
  assert.match((await world.installFails("runtime-missing", "pypi:fixture-server")).text, /python/i);
});

test("a program that is not on this computer is named", async (t) => {
  const world = createWorld(t);
  const source = writeManifest(world, { name: "odd", server: { command: "no-such-program" } });
  assert.match((await world.installFails("runtime-missing", source)).message, /no-such-program/);
});

test("a runtime older than the manifest asks for is refused with the version needed", async (t) => {
  const world = createWorld(t);
  (await startPythonIndex(world)).publish();
  const sources = [
    fixturePlugin(world, { requires: { node: ">=999" } }),
    packageManifest(world, "uvx", { requires: { python: ">=999" } }),
  ];
  for (const source of sources)
    assert.match((await world.installFails("runtime-too-old", source)).text, /999/);
  assert.equal((await world.install(fixturePlugin(world, { requires: { node: ">=18" } }))).state, "ready");
});

for (const uv of [true, false]) {
  test(`a package that needs a newer Python says so (${uv ? "uv" : "pip"})`, async (t) => {
    const world = createWorld(t, { uv });
    (await startPythonIndex(world)).publish({ headers: ["Requires-Python: >=3.99"] });
    assert.match((await world.installFails("runtime-too-old", "pypi:fixture-server")).text, /3\.99/);
  });
}

test("a plugin for a later Plugyard or another platform is refused", async (t) => {
  const world = createWorld(t);
  const later = fixturePlugin(world, { requires: { plugyard: ">=999" } });
  assert.match(
    (await world.installFails(["manifest-too-new", "unsupported"], later)).text,
    /update Plugyard/i,
  );
  const foreign = fixturePlugin(world, { requires: { platforms: ["windows"] } });
  assert.match((await world.installFails("unsupported", foreign)).message, /linux/i);
});
