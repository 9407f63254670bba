// What lives above the screens, and Settings.

import { writeFileSync } from "node:fs";
import { fixturePlugin } from "../../../tests/support/plugins.mjs";
import { KEYS } from "../../../tests/window/support/page.mjs";

export async function desktopTour({ world, page, shoot }) {
  await page.click("Plugins");
  await world.json(["auto-start", "tracker", "on"]);
  await shoot("login-offer", "when you log in", { pages: 1 });
  await page.click("No thanks");
  await page.click("Search");
  await shoot("palette", "Go to");
  await page.press(..."track");
  await shoot("palette-search", "Search the catalog for");
  await page.press(KEYS.escape, KEYS.escape);
  await page.click("Accounts");
  await page.press("?");
  await shoot("shortcuts", "Filter this screen");
  await page.press(KEYS.escape);
  await page.launchAgain(["plugyard://install?source=https://example.com/tracker.plugyard"]);
  await shoot("link", "Nothing has been fetched yet");
  await page.click("Cancel");
}

export async function settingsTour({ world, page, shoot, keychain }) {
  await page.click("Settings");
  const dialogs = [
    ["add-key", "Add signing key", "Public key"],
    ["add-catalog", "Add team catalog", "Location"],
    ["vault", "Use a vault instead…", "Vault passphrase"],
    ["export", "Export…", "no secret"],
    ["eject", "Eject…", "Leave secrets out"],
  ];
  for (const [name, button, words] of dialogs) {
    await page.click(button);
    await shoot(name, words, { pages: 1 });
    await page.press(KEYS.escape);
  }
  await page.click("Run again");
  await page.sees("checks passed");
  await page.evaluate((front) => front.querySelector("details")?.setAttribute("open", ""));
  await shoot("settings", "checks passed", { pages: 8 });

  const policy = { require_signatures: true, allowed_catalogs: ["built-in"], message: "Ask the help desk." };
  writeFileSync(world.env.PLUGYARD_POLICY, JSON.stringify(policy));
  await world.run(["doctor"]);
  await page.launchAgain([fixturePlugin(world, { name: "unsigned" })]);
  await shoot("review-policy", "policy does not allow this", { pages: 1 });
  await page.click("Cancel");
  await page.click("Accounts");
  await page.click("Settings");
  await page.sees("Allowed catalogs");
  await page.evaluate((front) => front.querySelector("dl").scrollIntoView({ block: "center" }));
  await shoot("policy", "Allowed catalogs", { pages: 1 });

  await keychain.lock();
  await page.click("Accounts");
  await page.click("Settings");
  await page.click("Unlock…");
  await shoot("keychain-locked", "Try the keychain again");
}
