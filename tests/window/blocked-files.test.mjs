// A refused file, a port and a waiting tool are asked about as a blocked host is.

import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installPeer, tool } from "../gateway/support/peer.mjs";
import { writeFiles } from "../support/files.mjs";
import { startBus } from "../support/keychain.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { openWindow } from "./support/desktop.mjs";
import { newProject, PROJECT, reach, reacherPlugin } from "./support/reacher.mjs";

test("what a plugin is refused becomes a question", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const [app, other] = ["app", "other"].map((name) => newProject(world, name));
  await world.install(reacherPlugin(world, { server: { cwd: PROJECT }, permissions: [{ write: PROJECT }] }));
  const page = await openWindow(world);
  await page.click("Discover");
  const noneIsOpen = () =>
    page.until("it is answered", async () => (await world.json(["blocked"])).every(({ never }) => never));

  await t.test("a file pops up on any screen, and is allowed for one project", async () => {
    const path = join(writeFiles(join(world.home, "notes"), { "plan.txt": "a plan" }), "plan.txt");
    assert.equal(await reach(world, "read", { path }, app), "failed");
    await page.held.sees(`fixture wants to read ${path}`);
    await page.held.sees(`Project: ${app}`);
    assert.deepEqual(await page.held.texts("fieldset button"), ["Once", "This project", "Always", "Never"]);
    await page.assertAccessible();
    await page.held.click("This project");
    await noneIsOpen();
    assert.equal(await reach(world, "read", { path }, app), "a plan");
    assert.equal(await reach(world, "read", { path }, other), "failed");

    await page.held.click("Answer later");
    await page.until("the card is gone", async () => (await page.held.texts("h2")).length === 0);
    await page.click("Plugins");
    await page.sees("1 refused file");
    await page.click("Never");
    await page.until("the row is gone", async () => !(await page.text()).includes("Blocked requests"));
    await page.click("fixture");
    await page.click("Permissions");
    await page.sees(`may never read ${path}`);
    await page.check(`Only in ${app}`);
    await page.click(`Revoke: Read ${path}`);
    await page.until("it is revoked", async () => !(await page.text()).includes("Only in"));
    assert.equal(await reach(world, "read", { path }, app), "failed");
  });

  await t.test("a protected file has a warning, and no variable in its name", async () => {
    assert.equal(await reach(world, "write", { path: ".git/config" }, app), "failed");
    await page.sees("wants to change .git/config in the open project");
    await page.check("a way out of the sandbox");
    assert.deepEqual(await page.held.texts("h2"), [], "a request that the screen shows does not pop up");
    await page.click("Once");
    await noneIsOpen();
    assert.equal(await reach(world, "write", { path: ".git/config" }, app), "written");
    assert.equal(readFileSync(join(app, ".git/config"), "utf8"), "written");
  });

  await t.test("credentials have a warning", async () => {
    const path = join(writeFiles(join(world.home, ".aws"), { credentials: "made up" }), "credentials");
    assert.equal(await reach(world, "read", { path }, app), "failed");
    await page.sees("This holds passwords, tokens or private keys.");
    await page.click(`Dismiss ${path}`);
    await noneIsOpen();
  });

  await t.test("a granted folder that is gone is said to be, and can be made anew", async () => {
    const folder = world.folder("home/drafts.d");
    await world.json(["allow", "fixture", "write", folder]);
    await world.json(["stop", "fixture"]);
    renameSync(folder, `${folder}-moved`);
    assert.equal(await reach(world, "write", { path: join(folder, "a") }, app), "failed");
    await page.sees("This folder was moved or deleted.");
    await page.click("Make an empty one");
    await noneIsOpen();
    assert.equal(await reach(world, "write", { path: join(folder, "a") }, app), "written");
  });

  await t.test("a port is allowed for good", async () => {
    // Only the sandbox has it open, and it is below the ports that a system hands out at random.
    const port = 28_123;
    await reach(world, "listen", { port }, app);
    await page.sees(`wants to accept connections on port ${port}`);
    await page.click("Always");
    await page.sees(`Accept connections from this computer on port ${port}`);
  });

  await t.test("waiting tools are one question, which opens their review", async () => {
    const peer = await installPeer(world, "peer");
    peer.set({ tools: [tool("list_issues"), tool("close_issue")] });
    await world.call("peer", "announce", { list: "tools" });
    await page.held.sees("peer has 2 new or changed tools");
    await page.held.click("Review tools");
    await page.sees("list_issues");
    await page.click("Approve");
    await noneIsOpen();
    assert.equal(textOf(await world.call("peer", "list_issues")), "called list_issues");
  });
});
