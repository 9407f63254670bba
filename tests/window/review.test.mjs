import assert from "node:assert/strict";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesHolding } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { fixturePlugin, packageManifest, TOKEN_SETTING, variable } from "../support/plugins.mjs";
import { serversWith } from "../support/processes.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { createPublisher } from "../support/signing.mjs";
import { createWorld } from "../support/world.mjs";
import { openWindow, worldWithBus } from "./support/desktop.mjs";

test("a typed token outlives trusting the key and making a vault, which is unlocked after a restart", async (t) => {
  const world = await worldWithBus(t);
  const publisher = await createPublisher(world);
  const plugin = fixturePlugin(world, { publisher_key: publisher.key, config: [TOKEN_SETTING] });
  const page = await openWindow(world, [await publisher.signFolder(plugin)]);
  const passphrase = "a long passphrase for the vault";

  await page.sees("Signed by an unknown key");
  await page.type("FIXTURE_TOKEN", "typed-only-once");
  await page.click("Trust this key…");
  await page.sees(publisher.key);
  await page.click("Trust key");
  await page.sees("Signed by a key you trust");
  await page.click("Install");
  await page.sees("No keychain was found");
  await page.assertAccessible();
  await page.type("Vault passphrase", passphrase);
  await page.type("Repeat it", passphrase);
  await page.click("Create vault");
  await page.click("Done");
  assert.equal((await world.report()).reversedToken, "ecno-ylno-depyt");
  assert.deepEqual(filesHolding(world.state, "typed-only-once"), []);

  await world.restartService();
  await page.click("Unlock…");
  await page.type("Vault passphrase", passphrase);
  await page.click("Unlock");
  await page.sees("Ready");
});

test("a locked keychain is tried again, and the install goes on", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  await keychain.lock();
  const page = await openWindow(world, [fixturePlugin(world, { config: [TOKEN_SETTING] })]);
  await page.type("FIXTURE_TOKEN", "typed-only-once");
  await page.click("Install");
  await page.sees("Your keychain is locked");
  await keychain.unlock();
  await page.click("Try the keychain again");
  await page.sees("fixture is installed");
  assert.ok((await keychain.search()).includes("typed-only-once"));
});

test("each kind of setting reaches the plugin, and a changed source is reviewed again first", async (t) => {
  const world = await worldWithBus(t, { env: { REGION: "from-the-environment" } });
  const plugin = fixturePlugin(world, {
    args: [variable("TAGS"), variable("REGION")],
    config: [
      { name: "TAGS", multiple: true },
      { name: "LIMIT", type: "number" },
      { name: "VERBOSE", type: "boolean" },
      { name: "LEVEL", type: "choice", choices: ["low", "high"], default: "low" },
    ],
  });
  const page = await openWindow(world, [plugin]);
  await page.type("TAGS", "a b");
  await page.click("Add another");
  await page.type("TAGS", "c");
  await page.type("LIMIT", "7");
  await page.click("VERBOSE");
  await page.click("Yes");
  await page.click("LEVEL");
  await page.click("high");
  await page.click("Use REGION from my environment");
  await page.click("Auto-start");
  await page.assertAccessible();

  appendFileSync(join(plugin, "server.mjs"), "// changed after the review\n");
  await page.click("Install");
  await page.click("Review again");
  await page.click("Install");
  await page.sees("fixture is installed");
  const { argv, env } = await world.report();
  assert.deepEqual(argv.slice(-3), ["a b", "c", "from-the-environment"]);
  assert.deepEqual([env.LIMIT, env.VERBOSE, env.LEVEL], ["7", "true", "high"]);
  assert.equal((await world.json(["list"]))[0].auto_start, true);
});

test("cancelling an install stops its trial start and installs nothing", async (t) => {
  const world = await worldWithBus(t);
  const page = await openWindow(world, [
    fixturePlugin(world, { args: ["--hang-at-start"], server: { startup_timeout: "300s" } }),
  ]);
  await page.click("Install");
  await page.sees("Starting it once");
  await page.until("the server runs", () => serversWith(world.marker).length > 0);
  await page.click("Cancel");
  await page.sees("Review before installing");
  await page.until("the server is gone", () => serversWith(world.marker).length === 0);
  assert.deepEqual(await world.installedNames(), []);
});

test("install scripts are shown, and run only after the opt-in", async (t) => {
  const world = await worldWithBus(t);
  const registry = await startNpmRegistry(world);
  registry.publish({ scripts: { postinstall: "echo ran > script.txt" } });
  const page = await openWindow(world, [packageManifest(world, "npx")]);
  await page.sees("echo ran > script.txt");
  await page.sees("install scripts skipped");
  await page.click("Run these scripts while installing");
  await page.sees("install scripts run");
  await page.click("Install");
  await page.sees("fixture is installed");
  const { content } = await world.call("fixture", "read_own_file", { path: "script.txt" });
  assert.equal(content[0].text, "ran\n");
});

test("a source build is approved first, and its launch second", async (t) => {
  const world = await worldWithBus(t, { uv: true });
  const buildTrace = join(world.folder("traces"), "built");
  (await startPythonIndex(world)).publish({ buildTrace });
  const page = await openWindow(world, [packageManifest(world, "uvx")]);
  await page.sees("Step 1 of 2");
  assert.equal(existsSync(buildTrace), false);
  await page.click("Approve build");
  await page.sees("From PyPI: fixture-server 1.0.0");
  assert.deepEqual(await world.installedNames(), []);
  await page.click("Install");
  await page.sees("fixture is installed");
});

test("a package from a URL is shown with that address, and with a Node.js that it lacks", async (t) => {
  const world = await worldWithBus(t);
  const registry = await startNpmRegistry(world);
  const spec = registry.url + registry.publish({ engines: { node: ">=999" } });
  const page = await openWindow(world, [packageManifest(world, "npx", { spec })]);
  await page.sees(`From ${spec}: fixture-server 1.0.0`);
  await page.sees("asks for Node.js >=999");
});
