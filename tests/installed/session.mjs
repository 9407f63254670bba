// The installed package's life, in order. packages.test.mjs runs this in a private system.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toolNames } from "../support/clients.mjs";
import { filesHolding, readFiles, readFixture, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { fixturePlugin, packFolder, TOKEN_SETTING, variable, zip } from "../support/plugins.mjs";
import { processesWith } from "../support/processes.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { createPublisher } from "../support/signing.mjs";
import { until } from "../support/wait.mjs";
import { textOf } from "../support/world.mjs";
import { displayEnv } from "../window/support/desktop.mjs";
import { Page } from "../window/support/page.mjs";
import { startSession } from "../window/support/webdriver.mjs";
import { installOtherApp, OTHER_APP, watchOpeners } from "./support/other-app.mjs";
import { fieldOf } from "./support/packages.mjs";
import { COMMAND, connectClient, createUser, dataFolder, dpkg } from "./support/user.mjs";

const { DEB, OLDER_DEB } = process.env;
const APP = "/usr/bin/plugyard-app";
const TOKEN = "token-typed-after-a-double-click";

function writeBundle(world, name, extension) {
  const launch = { command: "node", args: [`${variable("__dirname")}/server.mjs`] };
  const manifest = {
    [extension === "dxt" ? "dxt_version" : "manifest_version"]: "0.1",
    name,
    version: "1.0.0",
    description: "A bundle for tests",
    author: { name: "Tests" },
    server: { type: "node", entry_point: "server.mjs", mcp_config: launch },
  };
  const bytes = zip({ "manifest.json": JSON.stringify(manifest), "server.mjs": readFixture("server.mjs") });
  const file = `my ${name}.${extension}`;
  return join(writeFiles(world.work, { [file]: bytes }), file);
}

/** The file that each running app was started from. */
function runningApps() {
  const apps = processesWith("plugyard-app").filter(({ argv }) => argv[0].endsWith("plugyard-app"));
  return apps.flatMap(({ pid }) => {
    try {
      return [readlinkSync(`/proc/${pid}/exe`)];
    } catch {
      return [];
    }
  });
}

async function tokenSeenBy(client) {
  const result = await client.callTool({ name: "fixture__report", arguments: {} });
  return [...JSON.parse(textOf(result)).reversedToken].reverse().join("");
}

function unlessEnded(error) {
  if (error.code !== "invalid session id") throw error;
}

/** A driver's session with an app that will end by itself. */
async function startEndingSession(world) {
  const defer = (cleanup) => world.defer(() => Promise.resolve(cleanup()).catch(unlessEnded));
  return startSession({ work: world.work, defer }, APP, [], await displayEnv(world));
}

test("dpkg installs it, for a user with no privilege", async () => {
  assert.notEqual(process.getuid(), 0);
  assert.match(readFileSync("/proc/self/status", "utf8"), /^CapEff:\s+0+$/m);
  await dpkg("--install", DEB);
  assert.equal(await stdoutOf(COMMAND, ["--version"]), `plugyard ${await fieldOf(DEB, "Version")}\n`);
});

test("xdg-open on a signed package leads to a tool call, and later ones reach the same window", async (t) => {
  const world = createUser(t);
  const keychain = await startKeychain(world);
  const publisher = await createPublisher(world);
  const folder = fixturePlugin(world, { publisher_key: publisher.key, config: [TOKEN_SETTING] });
  const signed = packFolder(world, await publisher.signFolder(folder));
  const env = await displayEnv(world);
  assert.equal(existsSync(world.state), false, "Plugyard has never run");

  // The driver starts xdg-open, and finds the window by the variables that the app inherits from it.
  const page = new Page(await startSession(world, "/usr/bin/xdg-open", [signed], env));
  await page.sees(publisher.id);
  assert.deepEqual(runningApps(), [APP]);
  await page.type(TOKEN_SETTING.name, TOKEN);
  await page.click("Install");
  await page.sees("fixture is installed");
  assert.ok((await keychain.search()).includes(TOKEN));
  assert.deepEqual(filesHolding(world.home, TOKEN), []);
  const { mode, enforced, signature } = await world.json(["show", "fixture"]);
  assert.deepEqual(
    [mode, enforced.files, enforced.network, signature],
    ["confined", true, true, "unknown-key"],
  );
  assert.equal(await tokenSeenBy(await connectClient(world)), TOKEN);
  await page.click("Open plugin");

  const config = encodeURIComponent(JSON.stringify({ command: "node", args: ["--version"] }));
  const opened = {
    "newer-bundle": writeBundle(world, "newer-bundle", "mcpb"),
    "older-bundle": writeBundle(world, "older-bundle", "dxt"),
    linked: `plugyard://install?name=linked&config=${config}`,
  };
  for (const target of Object.values(opened)) await stdoutOf("xdg-open", [target], { env });
  assert.deepEqual(runningApps(), [APP]);
  await page.sees("2 more to review");
  for (const name of Object.keys(opened)) {
    await page.sees(name);
    // A file's name shows while it is being opened, and the buttons move when its review comes.
    if (name.endsWith("bundle")) await page.sees("A bundle for tests");
    await page.click("Cancel");
  }
  await page.sees("Approved plan");
  assert.deepEqual(await page.texts("[role=dialog]"), []);
  assert.deepEqual(await world.installedNames(), ["fixture"]);
});

test("bundles go to Plugyard only while no other app opens them", async (t) => {
  const world = createUser(t);
  const openersOf = watchOpeners(world);
  const bundles = ["mcpb", "dxt"].map((extension) => writeBundle(world, "bundle", extension));
  const own = [packFolder(world, fixturePlugin(world)), "plugyard://install?source=memory"];
  assert.deepEqual(await openersOf([...bundles, ...own]), ["plugyard-app"]);

  for (const share of ["/usr/share", dataFolder(world)]) {
    const remove = await installOtherApp(share);
    assert.deepEqual(await openersOf(bundles), [OTHER_APP], `with the other app in ${share}`);
    await remove();
  }

  // What a file manager writes for "Always open with".
  const entry = `[Desktop Entry]\nType=Application\nName=Other\nExec=${OTHER_APP} %f\n`;
  writeFiles(dataFolder(world), { [`applications/${OTHER_APP}.desktop`]: entry });
  const type = await stdoutOf("xdg-mime", ["query", "filetype", bundles[0]], { env: world.env });
  writeFiles(world.home, {
    ".config/mimeapps.list": `[Default Applications]\n${type.trim()}=${OTHER_APP}.desktop\n`,
  });
  assert.deepEqual(await openersOf(bundles), [OTHER_APP]);
});

test("an upgrade keeps the data and a connected client, and removing keeps the data", async (t) => {
  await dpkg("--install", OLDER_DEB);
  const world = createUser(t);
  const keychain = await startKeychain(world);
  const plugin = fixturePlugin(world, { config: [TOKEN_SETTING] });
  await world.install(plugin, ["--secret", TOKEN_SETTING.name], { input: `${TOKEN}\n` });
  const client = await connectClient(world);
  const tools = await toolNames(client);
  const page = new Page(await startEndingSession(world));
  await page.sees("fixture");
  const serviceVersion = async () => (await world.json(["service", "status"])).version;
  assert.equal(await serviceVersion(), await fieldOf(OLDER_DEB, "Version"));

  await dpkg("--install", DEB);
  assert.equal(
    await tokenSeenBy(client),
    TOKEN,
    "the old service starts a plugin after its file is replaced",
  );
  assert.deepEqual(await world.installedNames(), ["fixture"]);
  assert.equal(await serviceVersion(), await fieldOf(DEB, "Version"));
  assert.deepEqual(await toolNames(client), tools);
  assert.equal(await tokenSeenBy(client), TOKEN);

  assert.deepEqual(runningApps(), [`${APP} (deleted)`]);
  await page.click("Restart Plugyard").catch(unlessEnded);
  await until("the new app has replaced the old", () => runningApps().join() === APP);

  const installed = readFiles(join(world.state, "plugins"));
  await dpkg("--purge", "plugyard");
  assert.deepEqual([COMMAND, APP].filter(existsSync), []);
  assert.doesNotMatch(readFileSync("/usr/share/mime/globs2", "utf8"), /plugyard/);
  assert.deepEqual(readFiles(join(world.state, "plugins")), installed);
  assert.ok((await keychain.search()).includes(TOKEN));
  await dpkg("--install", DEB);
  await world.restartService();
  assert.equal(await tokenSeenBy(await connectClient(world)), TOKEN);
});
