import assert from "node:assert/strict";
import { test } from "node:test";
import { startBus } from "../support/keychain.mjs";
import { startSite } from "../support/site.mjs";
import { createWorld } from "../support/world.mjs";
import { openWindow } from "./support/desktop.mjs";

test("a script in the page", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const site = await startSite(world);
  const page = await openWindow(world);
  await page.sees("Add your first plugin");

  await t.test("loads nothing from elsewhere, and runs no inline script", async () => {
    await page.evaluate((body, url) => {
      window.refused = new Set();
      document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) =>
        window.refused.add(effectiveDirective.split("-")[0]),
      );
      const add = (tag, properties) => body.append(Object.assign(document.createElement(tag), properties));
      fetch(`${url}/fetched`).catch(() => {});
      add("img", { src: `${url}/image`, hidden: true });
      add("iframe", { src: `${url}/frame`, hidden: true });
      add("link", { rel: "stylesheet", href: `${url}/style` });
      add("script", { text: "window.planted = true" });
    }, site.url);
    const refused = () => page.evaluate(() => [...window.refused].sort());
    await page.until("each is refused", async () => (await refused()).length === 5);
    assert.deepEqual(await refused(), ["connect", "frame", "img", "script", "style"]);
    assert.equal(await page.evaluate(() => "planted" in window), false);
  });

  await t.test("calls no command outside its capability", async () => {
    const outcomeOf = (command, args = {}) =>
      page.evaluate(
        (_, ...call) => window.__TAURI_INTERNALS__.invoke(...call).then(() => "done", String),
        command,
        args,
      );
    assert.equal(await outcomeOf("cancel", { id: 0 }), "done");
    const others = [
      "window|set_title",
      "webview|create_webview_window",
      "event|emit",
      "path|resolve_directory",
    ];
    for (const command of others) assert.match(await outcomeOf(`plugin:${command}`), /not allowed/, command);
  });

  await t.test("opens no window, and cannot leave", async () => {
    const home = await page.send("GET", "/url");
    assert.equal(await page.evaluate((_, url) => window.open(`${url}/opened`), site.url), null);
    await page.evaluate((_, url) => location.assign(`${url}/left`), site.url);
    await page.click("Clients");
    await page.sees("No tools are offered yet");
    assert.equal(await page.send("GET", "/url"), home);
    assert.equal((await page.send("GET", "/window/handles")).length, 1);
  });

  assert.deepEqual(site.requests, []);
});
