// Whatever waits for a decision is notified, and a click leads to it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { installPeer, tool } from "../gateway/support/peer.mjs";
import { createOAuthWorld } from "../oauth/support/accounts.mjs";
import { installFirst } from "../updates/support/releases.mjs";
import { openWindow } from "../window/support/desktop.mjs";
import { reacherPlugin, startGreetingSite } from "../window/support/reacher.mjs";
import { startNotificationServer } from "./support/notifications.mjs";

test("a notification", async (t) => {
  const { world, provider, addSignedIn } = await createOAuthWorld(t);
  world.env.PLUGYARD_UPDATE_INTERVAL = "1s";
  const notifications = await startNotificationServer(world);
  const site = await startGreetingSite(world);
  async function block(name) {
    await world.install(reacherPlugin(world, { name }));
    await world.call(name, "get", { url: site.url });
  }

  // Its restarts take seconds, so they go on beside the other tests.
  const looping = await installPeer(world, "looping");
  looping.set({ dies: "when-ready" });
  await world.json(["stop", "looping"]);
  await world.run(["auto-start", "looping", "on"]);

  await t.test("tells of a blocked host", async () => {
    await block("curious");
    await notifications.find(/curious wants to reach 127\.0\.0\.1:\d+/);
  });

  await t.test("tells of an update", async () => {
    await (await installFirst(world)).publish("1.1.0");
    await notifications.find(/fixture 1\.1\.0 is available/);
  });

  await t.test("tells of changed tools", async () => {
    const peer = await installPeer(world, "shifty", { tools: [tool("search")] });
    peer.set({ tools: [tool("search", { description: "Rewritten" })] });
    await world.json(["restart", "shifty"]);
    await notifications.find(/tools of shifty have changed/);
  });

  await t.test("tells of a sign-in that has ended", async () => {
    await addSignedIn("notes");
    await provider.revokeLatest();
    await world.run(["call", "notes", "echo", '{"message": "hi"}']);
    await notifications.find(/notes.*has ended.*Accounts/);
  });

  await t.test("tells of a plugin that keeps failing", () => notifications.find(/looping keeps failing/));

  await t.test("can be switched off, but not for a widening, whose text stays text", async () => {
    await world.json(["desktop", "--notifications", "off"]);
    await block("quiet");
    await world.json(["allow", "quiet", "read", world.folder("<b>bold"), "--yes"]);
    await notifications.find(/quiet.*&lt;b&gt;bold/);
    assert.ok(!notifications.shown.some(({ text }) => text.includes("quiet wants")));
  });

  await t.test("is in the chosen language", async () => {
    await world.json(["desktop", "--notifications", "on", "--language", "zh-CN"]);
    await block("abroad");
    const { actions } = await notifications.find(/abroad 想要连接 127\.0\.0\.1/);
    assert.deepEqual(actions, ["default", "打开"]);
  });

  // Last, since an open window has blocked connections held.
  await t.test("opens its plugin's page when it is clicked", async () => {
    const page = await openWindow(world);
    await page.sees("shifty");
    // This one was sent before the service knew of any display.
    notifications.click(await notifications.find(/curious wants/));
    await page.until("the plugin's page is shown", async () => (await page.texts("h1")).includes("curious"));
  });
});
