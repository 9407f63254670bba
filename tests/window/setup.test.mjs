import assert from "node:assert/strict";
import { test } from "node:test";
import { startKeychain } from "../support/keychain.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { writeManifest } from "../support/plugins.mjs";
import { APPROVE_UNTRUSTED, createWorld } from "../support/world.mjs";
import { clientFile, configText, KEY, REVERSED_KEY } from "./support/client-files.mjs";
import { openWindow } from "./support/desktop.mjs";
import { openSettings } from "./support/settings.mjs";

test("a set-up is exported, ejected and applied again", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  (await startNpmRegistry(world)).publish();
  const notes = { command: "npx", args: ["-y", "fixture-server"], env: { FIXTURE_TOKEN: KEY } };
  const cursor = clientFile(world, "cursor", configText({ notes }));
  await world.json(["adopt", ...APPROVE_UNTRUSTED]);
  await world.json(["profile", "create", "work"]);
  const page = await openWindow(world);
  await openSettings(page);
  const sawKey = await page.watchFor(KEY);
  let exported;

  await t.test("the export holds the pinned plugin, and no secret", async () => {
    await page.click("Export…");
    await page.click("Content of the file");
    await page.check("It holds 1 plugin, notes, and no secret.");
    [exported] = await page.texts("pre");
    assert.match(exported, /fixture-server@1\.0\.0/);
    await page.click("Close");
    await page.check("Your set-up");
  });

  await t.test("ejecting says that it writes keys, and can leave them out", async () => {
    await page.click("Eject…");
    await page.check("Secrets will be written to these files as plain text");
    assert.ok(cursor.servers().notes.args.includes("connect"));
    await page.click("Leave secrets out");
    await page.until("the warning is gone", async () => !(await page.text()).includes("as plain text"));
    await page.click("Eject");
    await page.check("Plugyard’s entries are replaced");
    await page.click("Done");
    assert.equal(cursor.servers().notes.command, "npx");
    assert.ok(!cursor.read().includes(KEY));
    assert.equal(await sawKey(), false);
  });

  await t.test("applying it is a review, which asks for the secret and names the profiles", async () => {
    await world.json(["remove", "notes", "--yes"]);
    await world.json(["profile", "remove", "work", "--yes"]);
    await page.launchAgain([writeManifest(world, exported, "plugyard-setup.json")], world.work);
    await page.check("It also adds the profile work.");
    await page.type("FIXTURE_TOKEN", KEY);
    await page.click("Install");
    await page.sees("notes is installed");
    assert.equal((await world.report("notes")).reversedToken, REVERSED_KEY);
    assert.equal((await world.json(["profile", "show", "work"])).name, "work");
  });
});
