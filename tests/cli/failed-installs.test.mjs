// An install that fails or is cut short leaves the earlier state whole.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesUnder } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled, installedFiles } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { fixturePlugin, packageManifest, TOKEN_SETTING } from "../support/plugins.mjs";
import { serversWith } from "../support/processes.mjs";
import { mountSmallDisk } from "../support/small-disk.mjs";
import { until } from "../support/wait.mjs";
import { APPROVE_UNTRUSTED, createWorld, textOf } from "../support/world.mjs";

/** The fixture's versions differ in their arguments. */
const ACCEPT = ["--accept-changes"];

async function installOldVersion(world) {
  await world.install(fixturePlugin(world, { args: ["--label=old"] }));
  await world.call("fixture", "save_note", { note: "kept" });
  const files = installedFiles(world);
  return async function assertUntouched() {
    await until("only the old version's files are left", () => `${installedFiles(world)}` === `${files}`);
    assert.deepEqual(await world.installedNames(), ["fixture"]);
    assert.equal((await world.report()).label, "old");
    assert.equal(textOf(await world.call("fixture", "read_note")), "kept");
  };
}

test("a server that dies at start is not installed, and its last output is shown", async (t) => {
  const world = createWorld(t);
  const error = await world.installFails("start-failed", fixturePlugin(world, { args: ["--die-at-start"] }));
  assert.match(error.message, /fatal: the fixture cannot start/);
  await assertNothingInstalled(world);
  assert.equal(existsSync(join(world.state, "data/fixture")), false);
});

test("a server that never answers is not installed, and is ended", async (t) => {
  const world = createWorld(t);
  const options = { args: ["--hang-at-start", "--stubborn"], server: { startup_timeout: "1s" } };
  await world.installFails(["start-failed", "timeout"], fixturePlugin(world, options));
  await assertNothingInstalled(world);
});

test("a failed reinstall leaves the old version", async (t) => {
  const world = createWorld(t);
  const assertUntouched = await installOldVersion(world);
  await world.installFails(
    "start-failed",
    fixturePlugin(world, { version: "2.0.0", args: ["--die-at-start"] }),
    ACCEPT,
  );
  await assertUntouched();
});

const interruptions = {
  "Ctrl-C": (_world, install) => install.child.kill("SIGINT"),
  "kill -9 of the command": (_world, install) => install.child.kill("SIGKILL"),
  "kill -9 of the service": (world) => world.killService(),
};

for (const [name, interrupt] of Object.entries(interruptions)) {
  test(`${name} during the download leaves the old version, and the next try works`, async (t) => {
    const world = createWorld(t);
    const registry = await startNpmRegistry(world);
    registry.publish();
    const assertUntouched = await installOldVersion(world);
    const source = packageManifest(world, "npx", { version: "2.0.0", args: ["--label=new"] });
    const { digest } = await world.review(source);

    rmSync(join(world.root, "cache"), { recursive: true, force: true });
    registry.hold(/\.tgz$/);
    const install = world.start(["install", source, "--approve", digest]);
    await until("the download has begun", () => registry.held.length > 0);
    await interrupt(world, install);
    assert.notEqual((await install.done).code, 0);
    await until("the downloader has gone", () => registry.waiting() === 0);
    registry.release();
    await world.json(["service", "start"]);
    await assertUntouched();

    await world.install(source, ACCEPT);
    assert.equal((await world.report()).label, "new");
  });

  test(`${name} during the trial start leaves no process, file or secret`, async (t) => {
    const world = createWorld(t);
    const keychain = await startKeychain(world);
    const server = { startup_timeout: "never" };
    const source = fixturePlugin(world, { args: ["--hang-at-start"], server, config: [TOKEN_SETTING] });
    const args = ["install", source, ...APPROVE_UNTRUSTED, ...ACCEPT, "--secret", TOKEN_SETTING.name];
    const install = world.start(args, { input: "a token\n" });
    await until("the trial start has begun", () => serversWith(world.marker).length > 0);
    await interrupt(world, install);
    assert.notEqual((await install.done).code, 0);
    await assertNothingInstalled(world);
    await until("the secret is deleted", async () => (await keychain.search()) === "");
  });
}

test("two installs of one name at once leave one whole plugin", async (t) => {
  const world = createWorld(t);
  const versions = ["1.0.0", "2.0.0"];
  const results = await Promise.all(
    versions.map((version) => {
      const source = fixturePlugin(world, { version, args: [`--label=${version}`] });
      return world.run(["install", source, ...APPROVE_UNTRUSTED, ...ACCEPT]);
    }),
  );
  assert.ok(results.some(({ code }) => code === 0));
  await world.restartService();
  assert.equal((await world.report()).label, (await world.json(["show", "fixture"])).version);
});

test("a disk that fills up during an install is named, and the space is given back", async (t) => {
  const world = createWorld(t);
  const registry = await startNpmRegistry(world);
  const disk = await mountSmallDisk(world, 4);
  await world.install(fixturePlugin(world, { args: ["--label=old"] }));
  const files = { "big.bin": Buffer.alloc(8 * 2 ** 20, "x") };
  registry.publish({ files });
  for (const source of [fixturePlugin(world, { files }), packageManifest(world, "npx")]) {
    await world.installFails("disk-full", source, ACCEPT);
    assert.equal((await world.report()).label, "old");
    await until("the space is back", () => !filesUnder(disk.folder).some((path) => path.endsWith("big.bin")));
  }
});

test("on a full disk plugins still answer, a change is refused, and all is well once there is room", async (t) => {
  const world = createWorld(t);
  const disk = await mountSmallDisk(world, 4);
  await world.install(fixturePlugin(world, { args: ["--label=old", "--say=a line for the log"] }));
  const second = fixturePlugin(world, { name: "second" });
  disk.fill();
  await world.installFails("disk-full", second, ACCEPT);
  assert.equal((await world.report()).label, "old");
  disk.free();
  await world.install(second, ACCEPT);
  await world.restartService();
  assert.deepEqual(await world.installedNames(), ["fixture", "second"]);
});
