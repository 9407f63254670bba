// Changes to a plugin that is installed and has data. They have the shape that changes.mjs describes.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../support/files.mjs";
import { TOKEN_SETTING } from "../../support/plugins.mjs";
import { until } from "../../support/wait.mjs";
import { installFirst, noteOf, show, tokenOf } from "../../updates/support/releases.mjs";

const ROLL_BACK = ["rollback", "fixture", "--yes"];

const writeNote = ({ state }, note) => writeFiles(join(state, "data/fixture"), { "note.txt": note });

/** Nothing is on disk but the versions and copies in `expected`. */
function untilOnDisk({ state }, expected) {
  const names = () => readdirSync(join(state, "plugins/fixture")).map((name) => name.replace(/-\w+/, ""));
  return until(`only ${expected} is on disk`, () => names().sort().join() === expected);
}

/** Runs `reset` only if the last attempt has left the new state. `look` returns "old" or "new". */
function repeatable({ reset, act, look, delicate }) {
  let found = "old";
  return {
    reset: () => found === "old" || reset(),
    act,
    delicate,
    async judge() {
      found = await look();
      return found;
    },
  };
}

async function config(place) {
  const { world, keychain } = place;
  const flags = (label) => ["--set", `REGION=${label}`, "--secret", TOKEN_SETTING.name];
  const typed = (label) => ({ input: `token-${label}\n` });
  await installFirst(world, { config: [TOKEN_SETTING, { name: "REGION" }] }, flags("old"), typed("old"));
  writeNote(place, "kept");
  return repeatable({
    reset: () => world.json(["config", "fixture", ...flags("old")], typed("old")),
    act: () => world.run(["--json", "config", "fixture", ...flags("new")], typed("new")),
    async look() {
      const label = (await world.report()).env.REGION;
      assert.deepEqual([await tokenOf(world), await noteOf(world)], [`token-${label}`, "kept"]);
      const stored = async () => `${(await keychain.search()).match(/token-\w+/g)}`;
      await until("only its own secret is stored", async () => (await stored()) === `token-${label}`);
      return label;
    },
  });
}

/** `verb` is "allow" or "revoke". */
const permission = (verb) => async (place) => {
  const { world } = place;
  const folder = writeFiles(world.folder("notes"), { a: "text" });
  const command = (verb) => [verb, "fixture", "read", folder];
  await installFirst(world, { permissions: verb === "revoke" ? [{ read: folder }] : [] });
  return repeatable({
    reset: () => world.json(command(verb === "allow" ? "revoke" : "allow")),
    act: () => world.run(["--json", ...command(verb)]),
    async look() {
      const isGranted = (await show(world)).permissions.length > 0;
      const { content } = await world.call("fixture", "read_own_file", { path: join(folder, "a") });
      assert.equal(content[0].text, isGranted ? "text" : "absent");
      return isGranted === (verb === "allow") ? "new" : "old";
    },
  });
};

/** Version 1.0.0 is installed with a note, and 2.0.0 is published. */
async function beforeUpdate(place) {
  const { publish } = await installFirst(place.world);
  writeNote(place, "before");
  await publish("2.0.0");
}

/** What is recorded, what answers and what is on disk are of one version, which is returned. */
async function wholeVersion(place) {
  const { version } = await show(place.world);
  assert.equal((await place.world.report()).label, version);
  await untilOnDisk(place, version === "1.0.0" ? "1.0.0" : "1.0.0,1.0.0.data,2.0.0");
  return version;
}

async function update(place) {
  const { world } = place;
  await beforeUpdate(place);
  return repeatable({
    reset: () => world.json([...ROLL_BACK, "--restore-data"]),
    act: () => world.run(["--json", "update", "fixture", "--yes"]),
    async look() {
      assert.equal(await noteOf(world), "before");
      return (await wholeVersion(place)) === "1.0.0" ? "old" : "new";
    },
  });
}

async function rollback(place) {
  const { world } = place;
  await beforeUpdate(place);
  const reset = async () => {
    await world.json(["update", "fixture", "--yes"]);
    writeNote(place, "today");
  };
  await reset();
  return repeatable({
    reset,
    act: () => world.run(["--json", ...ROLL_BACK, "--restore-data"]),
    // The copy has taken the place of today's data, and the rollback is not committed.
    delicate: { number: 1, pattern: "unlink*-journal" },
    async look() {
      const isBack = (await wholeVersion(place)) === "1.0.0";
      assert.equal(await noteOf(world), isBack ? "before" : "today");
      return isBack ? "new" : "old";
    },
  });
}

export const SWITCHES = {
  config,
  allow: permission("allow"),
  revoke: permission("revoke"),
  update,
  rollback,
};
