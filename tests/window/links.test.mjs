import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { startBus } from "../support/keychain.mjs";
import { fixtureFiles, fixturePlugin, zip } from "../support/plugins.mjs";
import { startSecureSite } from "../support/site.mjs";
import { createWorld } from "../support/world.mjs";
import { openWindow } from "./support/desktop.mjs";
import { pasteFromClipboard } from "./support/keyboard.mjs";
import { KEYS } from "./support/page.mjs";

const linkTo = (source) => `plugyard://install?source=${encodeURIComponent(source)}`;

test("links and pastes fetch nothing before the user agrees", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const site = await startSecureSite(world);
  world.env.SSL_CERT_FILE = site.authority;
  const [first, second] = ["first-one", "second-one"].map((name) => {
    site.pages.set(`/${name}.plugyard`, { body: zip(fixtureFiles(world, { name })) });
    return `${site.url}/${name}.plugyard`;
  });
  const page = await openWindow(world, [linkTo(first)]);

  await t.test("a link asks first, from a cold start, and no key agrees", async () => {
    await page.check("Nothing has been fetched yet");
    const [subject, host] = await page.texts("code");
    assert.equal(subject, first);
    assert.match(host, /^127\.0\.0\.1/);
    await page.until("Continue is armed", () => page.isEnabled("Continue"));
    await page.press(KEYS.enter, KEYS.space);
    await page.sees("Nothing has been fetched yet");
  });

  await t.test("later launches queue links with files, each once", async () => {
    const file = fixturePlugin(world, { name: "from-a-file" });
    await page.launchAgain([linkTo(first), file, linkTo(second), linkTo(second)]);
    await page.sees("2 more to review");
    assert.deepEqual(site.requests, []);

    await page.click("Continue");
    await page.sees("It runs this code");
    assert.ok(site.requests.includes("/first-one.plugyard"));
    await page.click("Install");
    await page.click("Done");
    await page.sees("It runs this code");
    await page.sees("from-a-file");
    await page.click("Cancel");
    await page.sees(second);
    await page.click("Cancel");
    await page.sees("1 plugin");
    assert.deepEqual(await world.installedNames(), ["first-one"]);
  });

  await t.test("a bad link says why, and has no way on", async () => {
    const link = linkTo(world.work);
    await page.launchAgain([link]);
    await page.check("This link cannot be opened");
    assert.notDeepEqual(await page.texts("[role=alert]"), []);
    assert.deepEqual(await page.texts("button"), ["Close"]);
    await page.click("Close");
  });

  await t.test("a pasted address waits in Add plugin, and a pasted link asks", async () => {
    await pasteFromClipboard(world, page, second);
    await page.sees("Link in place");
    assert.equal(await page.evaluate((front) => front.querySelector("textarea").value), second);
    await page.click("Cancel");
    await pasteFromClipboard(world, page, linkTo(second));
    await page.sees("Nothing has been fetched yet");
    await page.click("Cancel");
  });

  await t.test("files that were copied in a file manager are reviewed", async () => {
    const paths = ["copied-one", "copied-two"].map((name) => fixturePlugin(world, { name }));
    const uris = paths.map((path) => pathToFileURL(path).href);
    await pasteFromClipboard(world, page, paths.join("\n"), uris);
    await page.sees("copied-one");
    await page.sees("1 more to review");
  });

  assert.deepEqual(
    site.requests.filter((path) => path.includes("second-one")),
    [],
  );
});
