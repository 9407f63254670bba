import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { startBus } from "../support/keychain.mjs";
import { fixturePlugin, packFolder, writeManifest } from "../support/plugins.mjs";
import { createPublisher } from "../support/signing.mjs";
import { createWorld } from "../support/world.mjs";
import { openWindow } from "./support/desktop.mjs";
import { KEYS } from "./support/page.mjs";

test("later launches queue their files in the first window, each once", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const page = await openWindow(world);
  await page.sees("Add your first plugin");

  const first = fixturePlugin(world, { name: "first-one" });
  const second = packFolder(world, fixturePlugin(world, { name: "second-one" }));
  await page.launchAgain([basename(first)], join(first, ".."));
  await page.sees("first-one");
  await page.launchAgain([pathToFileURL(second).href, second], world.home);
  await page.sees("1 more to review");

  await page.press(KEYS.enter, KEYS.space, KEYS.escape);
  await page.sees("second-one");
  await page.click("Cancel");
  await page.sees("Add your first plugin");
  assert.deepEqual(await world.installedNames(), []);
});

test("a bad signature is refused, with no way to install", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const publisher = await createPublisher(world);
  const file = writeManifest(world, {
    name: "changed",
    publisher_key: publisher.key,
    server: { command: "node" },
  });
  appendFileSync(await publisher.sign(file), "# changed after signing\n");
  const { message, hint } = await world.fails("bad-signature", ["review", file]);

  const page = await openWindow(world, [file]);
  await page.sees(message.replaceAll("`", ""));
  await page.sees(hint.replaceAll("`", ""));
  assert.deepEqual(await page.texts("button"), ["Try again", "Close"]);
  await page.assertAccessible();
});

test("hostile text stays text, in the review, the tools and the log", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const markup = `<img id="planted" src="x" onerror="window.planted=1">`;
  const hostile = `${markup}\u202egnp.exe\u200b`;
  const shown = `${markup}‹U+202E›gnp.exe‹U+200B›`;
  const plugin = fixturePlugin(world, {
    description: hostile,
    author: "$t(signature.trusted)\u202e",
    args: [`--describe=${hostile}`, `--say=${hostile}`, "two\nlines", ""],
    config: [{ name: "NOTE", description: hostile }],
  });
  const page = await openWindow(world, [plugin]);
  const assertInert = async (words) => {
    await page.sees(words);
    assert.doesNotMatch(await page.text(), /[\u202e\u200b]/);
    assert.equal(await page.evaluate(() => "planted" in window), false);
  };

  await assertInert(shown);
  await page.sees("by $t(signature.trusted)‹U+202E›");
  assert.deepEqual((await page.launchCommand()).slice(-3), [`--say=${shown}`, "two‹\\n›lines", ""]);
  await page.click("Install");
  await page.click("Open plugin");
  await page.click("Tools");
  await page.click("echo");
  await page.type("message", markup);
  await page.click("Run tool");
  await page.sees("Succeeded");
  await assertInert(shown);
  await page.click("Logs");
  await assertInert(markup);
});
