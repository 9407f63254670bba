import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { createOAuthWorld } from "../oauth/support/accounts.mjs";
import { consent, recordBrowser, visit } from "../oauth/support/browser.mjs";
import { startGuarded } from "../oauth/support/guarded.mjs";
import { filesHolding, writeFiles } from "../support/files.mjs";
import { startBus, startKeychain } from "../support/keychain.mjs";
import { createWorld } from "../support/world.mjs";
import { clientFile, configText, KEY, REVERSED_KEY, serverEntry } from "./support/client-files.mjs";
import { openWindow } from "./support/desktop.mjs";
import { KEYS } from "./support/page.mjs";

const leadsToPlugyard = ({ args = [] }) => args.includes("connect");

test("the first run brings in the clients' servers, and undo gives back every byte", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const notes = serverEntry(world, { env: { FIXTURE_TOKEN: KEY } });
  const cursor = clientFile(world, "cursor", configText({ notes, tasks: serverEntry(world) }));
  const gemini = clientFile(world, "gemini", `// Mine\n${configText({ notes })}`);
  const page = await openWindow(world);
  await page.check("notes, tasks");
  const sawKey = await page.watchFor(KEY);

  await page.click("Bring them in");
  await page.check("From Cursor and Gemini CLI");
  await page.click("notes");
  // axe misses the label of a field that is scrolled out of sight.
  await page.type("FIXTURE_TOKEN", KEYS.tab);
  await page.check("Keep today’s full access");
  await page.sees(gemini.path);
  assert.equal(cursor.read(), cursor.original);
  await page.click("Bring in 2 servers");
  await page.check("Brought in 2 of 2");
  await page.click("Done");
  assert.deepEqual(Object.values(cursor.servers()).map(leadsToPlugyard), [true, true]);
  assert.equal((await world.report("notes")).reversedToken, REVERSED_KEY);
  assert.deepEqual([...filesHolding(world.home, KEY), ...filesHolding(world.state, KEY)], []);

  await page.click("Clients");
  await page.click("2 entries point to Plugyard");
  await page.click("1 entry points to Plugyard");
  await page.check("Brought in");
  for (const [entry, client] of [
    ["notes", "Gemini CLI"],
    ["notes", "Cursor"],
    ["tasks", "Cursor"],
  ]) {
    await page.click(`Undo ${entry} in ${client}`);
    await page.check("After");
    await page.click("Undo");
    await page.sees(`${client} has its own ${entry} back`);
    await page.click("Done");
  }
  assert.deepEqual([cursor.read(), gemini.read()], [cursor.original, gemini.original]);
  assert.equal(await sawKey(), false);
});

test("a server that fails its trial stays as it was, and is offered what it was refused, or full access", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const unlisted = join(writeFiles(world.folder("unlisted"), { "needed.txt": "" }), "needed.txt");
  const needing = () => serverEntry(world, { prelude: `readFileSync(${JSON.stringify(unlisted)});\n` });
  const [picky, modest] = [needing(), needing()];
  const cursor = clientFile(world, "cursor", configText({ picky, modest }));
  const page = await openWindow(world);
  await page.click("Clients");
  await page.click("Bring in the servers of Cursor");
  await page.check("Loses the network · your other files");
  await page.click("Bring in 2 servers");
  await page.check("The sandbox blocked this while the server started");
  await page.click("Allow and try again: modest");
  await page.check("Brought in 1 of 2");
  await page.sees("picky\nLeft as it was");
  await page.click("The plugin’s last output");
  await page.sees("ENOENT");
  assert.deepEqual(cursor.servers().picky, picky);
  assert.deepEqual(await world.installedNames(), ["modest"]);

  await page.click("Try with full access: picky");
  await page.check("Nothing limits it");
  assert.equal(await page.isEnabled("Bring in with full access"), false);
  await page.click("I understand that picky gets full access to my files and the network.");
  await page.click("Bring in with full access");
  await page.sees("Brought in 2 of 2");
  assert.ok(leadsToPlugyard(cursor.servers().picky));
  assert.deepEqual(
    (await world.json(["list"])).map(({ mode }) => mode),
    ["confined", "host"],
  );
});

test("a server that needs a sign-in is rewired only after it", async (t) => {
  const { world, provider } = await createOAuthWorld(t);
  const { url } = await startGuarded(world, provider);
  const opened = recordBrowser(world);
  const cursor = clientFile(world, "cursor", configText({ guarded: { url } }));
  const page = await openWindow(world);
  await page.click("Bring them in");
  await page.check("Receive your calls at");
  await page.click("Bring in");
  await page.check("until you have signed in");
  assert.equal(cursor.read(), cursor.original);

  await page.click("Sign in to guarded");
  await page.click("Open browser");
  const [address] = await page.until("the browser is started", () => opened()[0]);
  await visit(await consent(address));
  await page.sees("guarded is connected");
  await page.click("Done");
  await page.sees("Brought in 1 of 1");
  assert.ok(leadsToPlugyard(cursor.servers().guarded));
});

test("stopping leaves the rest as they were, and one vault serves all that needed a keychain", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const keyed = () => serverEntry(world, { env: { FIXTURE_TOKEN: KEY } });
  const stuck = serverEntry(world, { args: ["--hang-at-start"] });
  const cursor = clientFile(world, "cursor", configText({ first: keyed(), second: keyed(), stuck }));
  const page = await openWindow(world);
  await page.click("Bring them in");
  await page.click("Bring in 3 servers");
  await page.check("stuck\nStarting it once");
  await page.click("Stop");
  await page.sees("No keychain was found");
  assert.equal(cursor.read(), cursor.original);

  await page.type("Vault passphrase", "a long passphrase for the vault");
  await page.type("Repeat it", "a long passphrase for the vault");
  await page.click("Create vault");
  await page.check("Brought in 2 of 3");
  await page.sees("stuck\nStopped");
  assert.deepEqual(Object.values(cursor.servers()).map(leadsToPlugyard), [true, true, false]);
  assert.equal((await world.report("second")).reversedToken, REVERSED_KEY);
});
