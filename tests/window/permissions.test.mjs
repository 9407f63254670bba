import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { startBus } from "../support/keychain.mjs";
import { variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { openWindow } from "./support/desktop.mjs";
import { KEYS } from "./support/page.mjs";
import {
  GREETING,
  newProject,
  PROJECT,
  reach,
  reacherPlugin,
  startGreetingSite,
} from "./support/reacher.mjs";

async function openPermissions(t) {
  const world = createWorld(t);
  await startBus(world);
  await world.install(reacherPlugin(world));
  const page = await openWindow(world);
  await page.click("fixture");
  await page.click("Permissions");
  return { world, page };
}

async function revoke(page, right) {
  await page.click(`Revoke: ${right}`);
  await page.until("it is revoked", async () => !(await page.text()).includes(right));
}

test("a folder is allowed for reading, then writing, and revoked", async (t) => {
  const { world, page } = await openPermissions(t);
  const folder = writeFiles(world.folder("my notes"), { "note.txt": "a note" });
  const path = join(folder, "note.txt");
  assert.equal(await reach(world, "read", { path }), "failed");

  await page.click("Allow a folder…");
  await page.type("File or folder", join(folder, "absent"));
  await page.click("Allow");
  await page.sees("does not exist");
  await page.assertAccessible();
  await page.click("Cancel");

  await page.click("Allow a folder…");
  await page.type("File or folder", folder);
  await page.click("Allow");
  await page.sees(`Read ${folder}`);
  assert.equal(await reach(world, "read", { path }), "a note");
  assert.equal(await reach(world, "write", { path }), "failed");
  await revoke(page, `Read ${folder}`);
  await page.until("it is out of reach", async () => (await reach(world, "read", { path })) === "failed");

  await page.click("Allow a folder…");
  await page.type("File or folder", folder);
  await page.click("Allow changes too");
  await page.click("Allow");
  await page.sees(`Read and change ${folder}`);
  assert.equal(await reach(world, "write", { path }), "written");
  await page.assertAccessible();
});

test("a permission that a review would warn of is allowed only after that warning", async (t) => {
  const { world, page } = await openPermissions(t);
  await page.click("Allow a host…");
  await page.type("Host", "*");
  await page.click("Allow");
  await page.check("It may connect to any public host");
  assert.deepEqual((await world.json(["show", "fixture"])).permissions, []);
  await page.click("Allow anyway");
  await page.sees("Connect to any public host");
});

test("a setting that widens a permission is saved only after the warnings of a review", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  await world.install(
    reacherPlugin(world, { config: [{ name: "HOST" }], permissions: [{ network: variable("HOST") }] }),
  );
  const page = await openWindow(world);
  await page.click("fixture");
  await page.click("Permissions");
  await page.click("Settings");
  await page.type("HOST", "*");
  await page.click("Save");
  await page.check("It may connect to any public host");
  assert.deepEqual((await world.json(["show", "fixture"])).permissions, []);
});

test("a host is allowed and revoked, also as a private one", async (t) => {
  const { world, page } = await openPermissions(t);
  const site = await startGreetingSite(world);
  await page.click("Allow a host…");
  await page.type("Host", site.host);
  await page.assertAccessible();
  await page.click("Allow");
  await page.sees(`Connect to ${site.host}`);
  assert.equal(await reach(world, "get", { url: site.url }), GREETING);

  await revoke(page, `Connect to ${site.host}`);
  const call = reach(world, "get", { url: site.url });
  await page.held.click("Never");
  assert.notEqual(await call, GREETING);
  assert.deepEqual(site.requests, ["/"]);

  await page.click("Allow a host…");
  await page.type("Host", "db.example.test:5432");
  await page.click("Private network");
  await page.click("Allow");
  await page.sees("Connect to db.example.test:5432 on your own computer or network");
  const { permissions } = await world.json(["show", "fixture"]);
  assert.deepEqual(permissions, [{ private_network: "db.example.test:5432" }]);
});

test("a plugin follows the open project, which can be made read-only and switched off", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const project = newProject(world, "app");
  const config = [{ name: "FOLDER", type: "directory", required: true }];
  const source = reacherPlugin(world, { config, permissions: [{ write: variable("FOLDER") }] });
  const page = await openWindow(world, [source]);
  const words = "the project that your AI client has open";
  const tries = async () => [
    await reach(world, "read", { path: join(project, "readme.txt") }, project),
    await reach(world, "write", { path: join(project, "new.txt") }, project),
  ];

  await page.click("Use the open project");
  await page.check(`Read and change ${words}`);
  await page.sees("See your other projects, files or secrets");
  const raw = (await page.text()).split("\n").filter((line) => line.includes(PROJECT));
  assert.deepEqual(raw, [`${PROJECT} stands for ${words}.`]);
  await page.click("Install");
  await page.sees("fixture is installed");
  await page.press(KEYS.escape);
  assert.deepEqual(await tries(), ["app", "written"]);

  await page.click("fixture");
  await page.click("Permissions");
  await page.click("Make read-only");
  await page.until("it is read-only", () => page.isEnabled("Allow changes"));
  assert.deepEqual(await tries(), ["app", "failed"]);
  await revoke(page, `Read ${words}`);
  assert.deepEqual(await tries(), ["failed", "failed"]);

  await page.click("Allow a folder…");
  await page.click("Use the open project");
  await page.click("Allow changes too");
  await page.assertAccessible();
  await page.click("Allow");
  await page.until("it may change the project", () => page.isEnabled("Make read-only"));
  assert.deepEqual(await tries(), ["app", "written"]);

  await page.click("Allow a port…");
  await page.type("Port", "3000");
  await page.click("Allow");
  await page.sees("Accept connections from this computer on port 3000");
  await revoke(page, "Accept connections from this computer on port 3000");
});
