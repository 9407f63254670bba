// The changes that faults are aimed at. Each is made from a world, its keychain, and where its state can be seen:
//   reset()  brings about the state before it
//   act()    runs its command
//   judge()  fails unless all is whole, and says which state it found: "old", "new", or a known one between
//   delicate may name a step that is always tried

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join, parse } from "node:path";
import { addClient, assertLeadsTo } from "../../clients/support/entries.mjs";
import { entriesOf, fileOf, textIn, writeEntries } from "../../clients/support/formats.mjs";
import { assertAdopts, localServer, newKey, reversed, undo } from "../../clients/support/servers.mjs";
import { signIn } from "../../oauth/support/accounts.mjs";
import { startGuarded } from "../../oauth/support/guarded.mjs";
import { startProvider } from "../../oauth/support/provider.mjs";
import { filesHolding, filesUnder, writeFiles } from "../../support/files.mjs";
import { fixturePlugin, TOKEN_SETTING } from "../../support/plugins.mjs";
import { until } from "../../support/wait.mjs";
import { APPROVE_UNTRUSTED, textOf } from "../../support/world.mjs";

const NOTE = { "note.txt": "the user's own" };

const isInstalled = async (world, name = "fixture") => (await world.installedNames()).includes(name);

/** The fixture with a secret, where both tell `label`. */
function installer(world, label) {
  const source = fixturePlugin(world, { args: [`--label=${label}`], config: [TOKEN_SETTING] });
  const flags = [...APPROVE_UNTRUSTED, "--accept-changes", "--secret", TOKEN_SETTING.name];
  const args = ["--json", "install", source, ...flags];
  return () => world.run(args, { input: `token-${label}\n` });
}

async function untilSecrets(keychain, pattern, expected) {
  const held = async () => ((await keychain.search()).match(pattern) ?? []).join();
  await until(`the keychain holds only "${expected}"`, async () => (await held()) === expected);
}

/** Files, process and secret are of one version, with nothing of another beside them. Returns its label. */
async function assertWhole({ world, keychain, state }) {
  const { label, reversedToken } = await world.report();
  assert.equal(reversed(reversedToken), `token-${label}`);
  await world.json(["verify"]);
  await untilSecrets(keychain, /token-\w+/g, `token-${label}`);
  await until("one version is on disk", () => filesUnder(join(state, "plugins")).length === 2);
  return label;
}

async function assertGone({ keychain, state }) {
  const files = () => ["plugins", "data"].flatMap((folder) => filesUnder(join(state, folder)));
  await until("no file of it is left", () => files().length === 0);
  await untilSecrets(keychain, /token-\w+/g, "");
}

async function installWithNote({ state }, install) {
  assert.equal((await install()).code, 0);
  writeFiles(join(state, "data/fixture"), NOTE);
}

async function assertNoteKept(world) {
  assert.equal(textOf(await world.call("fixture", "read_note")), NOTE["note.txt"]);
}

function install(place) {
  const { world } = place;
  return {
    reset: async () => (await isInstalled(world)) && world.json(["remove", "fixture", "--yes"]),
    act: installer(world, "new"),
    async judge() {
      if (await isInstalled(world)) return assertWhole(place);
      await assertGone(place);
      return "old";
    },
  };
}

function reinstall(place) {
  const { world } = place;
  const installOld = installer(world, "old");
  let found;
  return {
    reset: () => found === "old" || installWithNote(place, installOld),
    act() {
      found = undefined;
      return installer(world, "new")();
    },
    async judge() {
      await assertNoteKept(world);
      found = await assertWhole(place);
      return found;
    },
  };
}

function remove(place) {
  const { world } = place;
  const installOld = installer(world, "old");
  const original = writeEntries(world, "cursor", { theirs: { command: "their-server" } });
  return {
    async reset() {
      if (await isInstalled(world)) return;
      await installWithNote(place, installOld);
      await addClient(world, "cursor", "--plugin", "fixture");
    },
    act: () => world.run(["--json", "remove", "fixture", "--yes"]),
    async judge() {
      if (await isInstalled(world)) {
        assertLeadsTo(world, entriesOf(world, "cursor").fixture, "fixture");
        await assertNoteKept(world);
        return assertWhole(place);
      }
      await assertGone(place);
      const isEntryLeft = textIn(world, "cursor") !== original;
      if (isEntryLeft) {
        assert.match((await world.run(["doctor"])).stdout, /`fixture`, is not installed/);
        await world.json(["doctor", "--repair", "--yes"]);
      }
      assert.equal(textIn(world, "cursor"), original);
      assertNothingBeside(world, "cursor");
      return isEntryLeft ? "removed, with an entry for doctor to repair" : "new";
    },
  };
}

function assertNothingBeside(world, client) {
  const { dir, base } = parse(fileOf(world, client));
  const strays = filesUnder(dir).filter((name) => name !== base);
  // They would fail every later case too.
  for (const name of strays) rmSync(join(dir, name));
  assert.deepEqual(strays, []);
}

function adopt({ world, keychain, state }) {
  const key = newKey();
  const entries = { notes: localServer(world, "notes", { env: { FIXTURE_TOKEN: key } }) };
  const clients = ["cursor", "codex"];
  const originals = Object.fromEntries(clients.map((id) => [id, writeEntries(world, id, entries)]));
  const changed = () => clients.filter((id) => textIn(world, id) !== originals[id]);
  return {
    reset: async () => (await isInstalled(world, "notes")) && world.json(["remove", "notes", "--yes"]),
    act: () => world.run(["--json", "adopt", ...APPROVE_UNTRUSTED]),
    // One client's file is replaced, and the other's next content is written beside it.
    delicate: { number: 2, pattern: "rename*/home/*" },
    async judge() {
      const [adopted, hasPlugin] = [changed(), await isInstalled(world, "notes")];
      for (const id of adopted) assertLeadsTo(world, entriesOf(world, id).notes, "notes");
      if (hasPlugin || adopted.length > 0) {
        assert.equal(reversed((await world.report("notes")).reversedToken), key);
      } else {
        await untilSecrets(keychain, /secret = /g, "");
      }
      assert.deepEqual(filesHolding(state, key), []);
      if (!hasPlugin) return "old";

      if (adopted.length < clients.length) await assertAdopts(world, ["notes"]);
      assert.deepEqual(changed(), clients);
      await undo(world);
      assert.deepEqual(changed(), []);
      for (const id of clients) assertNothingBeside(world, id);
      return adopted.length < clients.length ? "installed, with entries to adopt again" : "new";
    },
  };
}

async function refresh({ world, keychain }) {
  const provider = await startProvider(world);
  await world.install((await startGuarded(world, provider)).url, ["--name", "notes"]);
  const call = () => world.run(["--json", "call", "notes", "echo", '{"message": "hello"}']);
  let refreshesBefore;
  let isSignedIn = false;
  return {
    async reset() {
      if (!isSignedIn) await signIn(world, "notes");
      provider.expire();
      refreshesBefore = provider.refreshes().length;
    },
    act: call,
    // The new token is in the keychain, and the switch to it is not committed.
    delicate: { number: 2, pattern: "unlink*-journal" },
    async judge() {
      const rotated = provider.refreshes().length > refreshesBefore && provider.latest().refresh_token;
      const isStored = rotated && (await keychain.search()).includes(rotated);
      // Only a further refresh shows whether the token that was kept still works.
      provider.expire();
      const { code, stdout } = await call();
      isSignedIn = code === 0;
      if (isSignedIn) {
        await untilSecrets(keychain, /secret = /g, "secret = ");
        return rotated ? "new" : "old";
      }
      assert.ok(rotated, `the provider had changed nothing, but: ${stdout}`);
      assert.equal(JSON.parse(stdout).error.code, "needs-sign-in");
      assert.ok(!isStored, "the rotated token was in the keychain");
      return "asks for a sign-in, as the rotated token was lost on its way";
    },
  };
}

export const CHANGES = { install, reinstall, remove, adopt, refresh };
