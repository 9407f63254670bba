// Broken, hostile and oversized `.plugyard` packages and folders.

import assert from "node:assert/strict";
import { statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesUnder } from "../support/files.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { fixtureFiles, fixturePlugin, variable, writePackage, zip } from "../support/plugins.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { deflatedZeros, rawZip } from "../support/raw-zip.mjs";
import { createWorld } from "../support/world.mjs";

const REFUSED = ["invalid-package", "over-limit"];

function packageWith(world, ...more) {
  const entries = Object.entries(fixtureFiles(world)).map(([name, content]) => ({ name, content }));
  return writePackage(world, rawZip([...entries, ...more.flat()]));
}

test("a package with nothing added installs", async (t) => {
  const world = createWorld(t);
  assert.equal((await world.install(packageWith(world))).state, "ready");
});

test("a hostile entry is refused, and writes nothing outside", async (t) => {
  const world = createWorld(t);
  const link = (name, content) => ({ name, content, mode: 0o120777 });
  const entries = {
    "a parent path": { name: "../escaped" },
    "a parent path further in": { name: "lib/../../../escaped" },
    "a parent path with backslashes": { name: "..\\escaped" },
    "an absolute path": { name: join(world.root, "escaped") },
    "a drive letter": { name: "C:/escaped" },
    "a NUL": { name: "escaped\0.txt" },
    "a link": link("shortcut", world.home),
    "a file through a link": [link("out", world.root), { name: "out/escaped" }],
    "a name twice": { name: "server.mjs", content: "// another server" },
    "a file that is also a folder": { name: "server.mjs/escaped" },
  };
  for (const [name, entry] of Object.entries(entries)) {
    await t.test(name, () => world.installFails("invalid-package", packageWith(world, entry)));
  }
  assert.deepEqual(
    filesUnder(world.root).filter((path) => path.includes("escaped")),
    [],
  );
  await assertNothingInstalled(world);
});

test("a bomb is refused, also when it lies about its size", async (t) => {
  const world = createWorld(t);
  const deflated = deflatedZeros(4000);
  await world.installFails(
    "over-limit",
    packageWith(world, { name: "zeros", deflated, size: 4000 * 2 ** 20 }),
  );
  await world.installFails(REFUSED, packageWith(world, { name: "zeros", deflated, size: 10 }));
  const sizes = filesUnder(world.state).map((path) => statSync(join(world.state, path)).size);
  assert.ok(Math.max(...sizes) < 10 * 2 ** 20);
  await assertNothingInstalled(world);
});

test("too many files are refused with the limit", async (t) => {
  const world = createWorld(t);
  const files = Array.from({ length: 65_000 }, (_, index) => ({ name: `many/${index}` }));
  assert.match((await world.installFails("over-limit", packageWith(world, files))).text, /\d/);
});

test("a folder with a huge file is refused with the limit", async (t) => {
  const world = createWorld(t);
  const folder = fixturePlugin(world, { files: { huge: "" } });
  truncateSync(join(folder, "huge"), 64 * 2 ** 30);
  assert.match((await world.installFails("over-limit", folder)).text, /\d/);
});

test("what is not a whole package is refused", async (t) => {
  const world = createWorld(t);
  const whole = zip(fixtureFiles(world));
  const damaged = Buffer.from(whole).fill(0xff, 400, 420);
  for (const bytes of ["", "<html>Sign in</html>", whole.subarray(0, whole.length / 2), damaged]) {
    await world.installFails("invalid-package", writePackage(world, bytes));
  }
  const noManifest = writePackage(world, zip({ "readme.txt": "hello" }));
  assert.match((await world.installFails("invalid-package", noManifest)).text, /plugin\.yaml/);
});

test("a folder cannot bring in a file from outside, or a pipe", async (t) => {
  const world = createWorld(t);
  const linking = fixturePlugin(world);
  symlinkSync(join(world.home, ".profile"), join(linking, "borrowed"));
  assert.match((await world.installFails("invalid-package", linking)).message, /borrowed/);
  const piping = fixturePlugin(world);
  await stdoutOf("mkfifo", [join(piping, "pipe")]);
  assert.match((await world.installFails("invalid-package", piping)).message, /pipe/);
});

test("a package's own program stays executable", async (t) => {
  const world = createWorld(t);
  const launcher = '#!/bin/sh\nexec node "$PLUGIN_ROOT/server.mjs" "$@"\n';
  const files = fixtureFiles(world, {
    server: { command: `${variable("PLUGIN_ROOT")}/run`, args: [world.marker] },
  });
  const entries = Object.entries(files).map(([name, content]) => ({ name, content }));
  await world.install(
    writePackage(world, rawZip([...entries, { name: "run", content: launcher, mode: 0o104755 }])),
  );
  const { launch } = await world.json(["show", "fixture"]);
  assert.equal(statSync(launch.command[0]).mode & 0o4100, 0o100, "executable, but not set-uid");
});
