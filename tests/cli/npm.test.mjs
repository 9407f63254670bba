// Installs from an npm registry, here one on loopback.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { filesUnder, writeFiles } from "../support/files.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { packageManifest } from "../support/plugins.mjs";
import { createWorld, textOf, warningCodes } from "../support/world.mjs";

async function setUp(t) {
  const world = createWorld(t);
  return { world, registry: await startNpmRegistry(world) };
}

/** A package whose install script leaves `script-ran` beside itself and, if it can reach it, in the world. */
function scripted(world) {
  const script = `const { writeFileSync } = require("node:fs");
    writeFileSync("script-ran", "yes");
    try { writeFileSync(${JSON.stringify(join(world.root, "script-ran"))}, "yes"); } catch {}`;
  return { scripts: { postinstall: "node setup.cjs" }, files: { "setup.cjs": script } };
}

const scriptTraces = (world) => filesUnder(world.root).filter((path) => basename(path) === "script-ran");

test("npx becomes an exact version that starts directly, with the registry gone", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish({ name: "helper" });
  registry.publish({ version: "1.2.0", dependencies: { helper: "^1" } });
  const source = packageManifest(world, "npx", { args: ["-y", "two words"] });
  const { digest, code, launch } = await world.review(source);
  assert.deepEqual([code.kind, code.version, code.dependencies], ["package", "1.2.0", 1]);
  assert.deepEqual(launch.command.slice(-3), [world.marker, "-y", "two words"]);
  await world.json(["install", source, "--approve", digest]);

  await world.json(["service", "stop"]);
  registry.stop();
  rmSync(join(world.root, "cache"), { recursive: true, force: true });
  world.hidePrograms(/^np[mx]$/);
  assert.deepEqual((await world.report()).argv, launch.command);
});

test("an optional dependency that the registry lacks stops no install", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish({ name: "here" });
  registry.publish({ optionalDependencies: { here: "1.0.0", absent: "1.0.0" } });
  await world.install(packageManifest(world, "npx"));
  const unpacked = (name) => filesUnder(world.state).some((path) => path.endsWith(`/${name}/package.json`));
  assert.deepEqual(["fixture-server", "here", "absent"].map(unpacked), [true, true, false]);
});

test("an npm: source takes a scope and a version", async (t) => {
  const { world, registry } = await setUp(t);
  for (const version of ["1.0.0", "2.0.0"]) registry.publish({ name: "@scope/tool", version });
  const { name, version, signature } = await world.install("npm:@scope/tool@1.0.0");
  assert.deepEqual([version, signature], ["1.0.0", "unsigned"]);
  assert.equal(textOf(await world.call(name, "echo", { message: "hi" })), "hi");
});

test("versions published after the review are not the ones installed", async (t) => {
  const { world, registry } = await setUp(t);
  const publish = (version) => {
    registry.publish({ name: "helper", version });
    registry.publish({ version, dependencies: { helper: "^1" } });
  };
  publish("1.0.0");
  const source = packageManifest(world, "npx");
  const { digest } = await world.review(source);
  publish("1.1.0");
  await world.restartService();
  await world.json(["install", source, "--approve", digest]);
  for (const path of ["package.json", "../helper/package.json"]) {
    assert.equal(JSON.parse(textOf(await world.call("fixture", "read_own_file", { path }))).version, "1.0.0");
  }
  assert.equal((await world.review(source)).code.version, "1.1.0");
});

test("a tarball swapped after the review is refused", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish();
  const source = packageManifest(world, "npx");
  const { digest } = await world.review(source);
  registry.publish({ files: { "swapped.txt": "" } });
  rmSync(join(world.root, "cache"), { recursive: true, force: true });
  const codes = ["source-changed", "download-failed", "install-failed"];
  await world.fails(codes, ["install", source, "--approve", digest]);
  await assertNothingInstalled(world);
});

test("install scripts are shown, and stay off", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish({ name: "helper", ...scripted(world) });
  registry.publish({ dependencies: { helper: "1.0.0" }, ...scripted(world) });
  // Not even the user's own npm setting turns them on.
  world.env.npm_config_ignore_scripts = "false";
  const source = packageManifest(world, "npx");
  const review = await world.review(source);
  assert.deepEqual(
    review.code.install_scripts
      .map((script) => `${script.package} ${script.event}: ${script.command}`)
      .sort(),
    ["fixture-server postinstall: node setup.cjs", "helper postinstall: node setup.cjs"],
  );
  assert.ok(warningCodes(review).includes("install-scripts-off"));
  await world.install(source);
  assert.deepEqual(scriptTraces(world), []);
});

test("--allow-scripts changes the digest, and runs them only after approval", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish(scripted(world));
  const source = packageManifest(world, "npx");
  const without = await world.review(source);
  const { digest, code } = await world.review(source, ["--allow-scripts"]);
  assert.equal(code.runs_install_scripts, true);
  await world.fails("source-changed", ["install", source, "--allow-scripts", "--approve", without.digest]);
  assert.deepEqual(scriptTraces(world), []);

  await world.json(["install", source, "--allow-scripts", "--approve", digest]);
  assert.equal(textOf(await world.call("fixture", "read_own_file", { path: "script-ran" })), "yes");
});

test("a failing install script is quoted, and nothing stays", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish({ scripts: { install: "echo no compiler found >&2; exit 1" } });
  const error = await world.installFails("install-failed", packageManifest(world, "npx"), [
    "--allow-scripts",
  ]);
  assert.match(error.message, /no compiler found/);
  await assertNothingInstalled(world);
});

test("a missing package, a missing version and an unreachable registry are told apart", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish();
  assert.match(
    (await world.installFails("package-not-found", "npm:no-such-server")).message,
    /no-such-server/,
  );
  await world.installFails("package-not-found", "npm:fixture-server@9.9.9");
  registry.stop();
  await world.installFails("download-failed", "npm:another-server");
  await assertNothingInstalled(world);
});

test("an offline review contacts nothing and shows the declared command", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish();
  const review = await world.review(packageManifest(world, "npx"), ["--offline"]);
  assert.deepEqual(review.launch.command, ["npx", "-y", "fixture-server", world.marker]);
  assert.ok(warningCodes(review).includes("unresolved"));
  assert.deepEqual(registry.requests, []);
});

test("the caller's registry is used, not that of whoever started the service", async (t) => {
  const { world, registry: first } = await setUp(t);
  await world.json(["service", "start"]);
  const second = await startNpmRegistry(world);
  second.publish();
  await world.install(packageManifest(world, "npx"));
  assert.deepEqual(first.requests, []);
});

test("a registry named in the user's .npmrc is used", async (t) => {
  const { world, registry } = await setUp(t);
  registry.publish({ name: "@private/tool" });
  const unused = await startNpmRegistry(world);
  writeFiles(world.home, { ".npmrc": `@private:registry=${registry.url}/\n` });
  assert.equal((await world.install("npm:@private/tool")).state, "ready");
  assert.deepEqual(
    unused.requests.filter((path) => path.includes("tool")),
    [],
  );
});
