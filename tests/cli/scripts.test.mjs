// `npm start` on a fresh machine, in a copy of the scripts where every tool only prints how it was called.

import assert from "node:assert/strict";
import { cpSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkout } from "../../scripts/lib/paths.mjs";
import { writeFiles, writeProgram } from "../support/files.mjs";
import { run } from "../support/programs.mjs";
import { createWorld } from "../support/world.mjs";

function freshCheckout(world, name, tools = ["apt-get", "cargo", "npm"]) {
  const lock = JSON.stringify({ packages: { "node_modules/needed": { version: "1.0.0" } } });
  const files = { "package-lock.json": lock, "src-tauri/lib.rs": "", "tests/empty": "" };
  const folder = writeFiles(world.folder(name), files);
  cpSync(join(checkout, "scripts"), join(folder, "scripts"), { recursive: true });
  const bin = world.folder(`${name}-bin`);
  const printCall = (path, label) => writeProgram(path, `echo "called ${label} $*" >&2`);
  for (const tool of tools) printCall(join(bin, tool), tool);
  printCall(join(world.root, "target/debug/plugyard-app"), "the app");
  writeProgram(join(bin, "sudo"), 'exec "$@"');
  symlinkSync("/usr/bin/env", join(bin, "env"));

  const env = { PATH: bin, CARGO_TARGET_DIR: join(world.root, "target") };
  const start = (args = [], more = {}) =>
    run(process.execPath, [join(folder, "scripts/start.mjs"), ...args], { env: { ...env, ...more } });
  return { start, source: join(folder, "src-tauri/lib.rs") };
}

test("it names the missing packages, installs them, builds, and opens the window", async (t) => {
  const { start } = freshCheckout(createWorld(t), "checkout");
  const { code, stderr } = await start(["my.plugyard"], { DISPLAY: ":0" });
  assert.equal(code, 0, stderr);
  const steps = [
    "missing.*libwebkit2gtk-4.1-dev",
    "called apt-get [^\n]*update",
    "called apt-get [^\n]*install [^\n]*libwebkit2gtk-4.1-dev",
    "called npm ci",
    "called npm run build:ui",
    "called cargo build --workspace",
    "called the app my.plugyard",
  ];
  assert.match(stderr, new RegExp(steps.join(".*"), "s"));
});

test("with no display it shows the command line instead", async (t) => {
  const { code, stderr } = await freshCheckout(createWorld(t), "checkout").start();
  assert.equal(code, 0, stderr);
  assert.match(stderr, /no display.*target\/debug.*plugyard catalog list/s);
  assert.doesNotMatch(stderr, /called the app/);
});

test("without apt it says what to install, and builds nothing", async (t) => {
  const { code, stderr } = await freshCheckout(createWorld(t), "checkout", ["cargo", "npm"]).start();
  assert.equal(code, 1);
  assert.match(stderr, /no apt.*libwebkit2gtk-4.1-dev/s);
  assert.doesNotMatch(stderr, /called/);
});

test("sources count as changed after another checkout used the target folder", async (t) => {
  const world = createWorld(t);
  const [mine, other] = [freshCheckout(world, "mine"), freshCheckout(world, "other")];
  await mine.start();
  utimesSync(mine.source, 0, 0);
  await mine.start();
  assert.equal(statSync(mine.source).mtimeMs, 0);
  await other.start();
  await mine.start();
  assert.notEqual(statSync(mine.source).mtimeMs, 0);
});
