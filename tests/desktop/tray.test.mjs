// The tray, and what closing the window does with a tray and without.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startBus } from "../support/keychain.mjs";
import { fixturePlugin, variable, writeManifest } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { displayEnv } from "../window/support/desktop.mjs";
import { startApp } from "./support/app.mjs";
import { startPanel } from "./support/panel.mjs";
import { watchScreen } from "./support/screen.mjs";

test("on a desktop", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const env = await displayEnv(world);
  const screen = await watchScreen(world, env);
  await world.install(fixturePlugin(world));
  await world.install(fixturePlugin(world, { name: "spare" }));
  const { instance } = await world.report();
  const assertStillRuns = async () => assert.equal((await world.report()).instance, instance);

  await t.test("with no tray, closing the window ends the app and no plugin", async () => {
    const app = startApp(world, env);
    const window = await screen.window();
    assert.equal(window.instance, "plugyard-app", "the desktop entry's StartupWMClass");
    await screen.resize(window, 930, 640);
    await screen.close(window);
    assert.equal(await app.ended(), 0);
    await assertStillRuns();
  });

  const panel = await startPanel(world);
  const app = startApp(world, env);

  await t.test("with a tray, the app stays, and Open makes a window of the last size", async () => {
    const first = await screen.windowSized(930, 640);
    await panel.entry(/^2 available, [12] running$/);
    await screen.resize(first, 870, 600);
    await screen.close(first);
    await assertStillRuns();
    await panel.click(/^Open Plugyard$/);
    await screen.close(await screen.windowSized(870, 600));
    assert.equal(app.hasEnded(), false);
  });

  await t.test("a quick switch disables a plugin, and follows the command line", async () => {
    await panel.entry(/^spare$/, { checked: true });
    await panel.click(/^spare$/);
    await world.untilState("spare", "disabled");
    await panel.entry(/^spare$/, { checked: false });
    await world.json(["enable", "spare"]);
    await panel.entry(/^spare$/, { checked: true });
  });

  await t.test("a switch that is undone between two redraws is ticked again", async () => {
    // Each round begins just after a redraw, and so mostly ends before the next.
    for (let round = 0; round < 5; round++) {
      await panel.click(/^spare$/);
      await world.untilState("spare", "disabled");
      await world.json(["enable", "spare"]);
      await panel.entry(/^spare$/, { checked: true });
    }
  });

  await t.test("a plugin that needs the user is listed, and its text stays text", async () => {
    const server = { command: "node", args: ["--version"], env: { KEY: variable("KEY") } };
    const mcpServers = { "<b>_Needy</b>\u202e\nQuit": server };
    const { name } = await world.install(
      writeManifest(world, Buffer.from(JSON.stringify({ mcpServers })), "mcp.json"),
    );
    assert.match(name, /^[a-z-]+$/);
    await panel.entry(/Needs setup/);
    const labels = (await panel.entries()).map(({ label }) => label);
    assert.deepEqual(labels.slice(1, -2), [
      `${name}: Needs setup`,
      "Available to clients",
      name,
      "fixture",
      "spare",
    ]);
  });

  await t.test("the menu follows the language, and Quit leaves the service", async () => {
    const service = await world.servicePid();
    await world.json(["desktop", "--language", "zh-CN"]);
    await panel.entry(/^对客户端可用$/);
    await panel.click(/^退出/);
    assert.equal(await app.ended(), 0);
    assert.equal(await world.servicePid(), service);
    await assertStillRuns();
  });
});
