// What Plugyard 0.2.0 adopted gains nothing by the upgrade, and is offered a new review once.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { entriesOf } from "../clients/support/formats.mjs";
import { reversed, undo } from "../clients/support/servers.mjs";
import { variable } from "../support/plugins.mjs";
import { askStore } from "../support/store.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { restoreHome, unlock } from "./support/home.mjs";

const PROJECT = variable("CLIENT_PROJECT");

async function upgraded(t) {
  const world = createWorld(t);
  const { facts } = await restoreHome(world, "format-3");
  await unlock(world);
  const offered = async () =>
    (await world.json(["list"]))
      .filter(({ attention }) => attention.some(({ kind }) => kind === "new-review"))
      .map(({ name }) => name);
  const call = async (tool, args) => JSON.parse(textOf(await world.call("theirs", tool, args)));
  return { world, facts, offered, call, shown: () => world.json(["show", "theirs"]) };
}

test("the new review shows its diff, and keeps the version, the secret and the data", async (t) => {
  const { world, facts, offered, call, shown } = await upgraded(t);
  const before = await shown();
  assert.deepEqual([await offered(), before.permissions], [["theirs"], []]);
  assert.match((await world.run(["list"])).stdout, /plugyard adopt --again/);
  await world.json(["config", "theirs", "--secret", "TOKEN"], { input: "replaced since\n" });
  await call("save", { note: "from before" });

  const { stdout } = await world.run(["adopt", "--again", "--dry-run"]);
  assert.match(stdout, /Needs your approval\n.*the project that your AI client has open/);
  assert.equal((await world.run(["adopt", "--again", "--yes"])).code, 1);
  assert.equal((await shown()).digest, before.digest);

  await world.json(["adopt", "--again", "--accept-changes"]);
  const after = await shown();
  assert.deepEqual([after.code.version, after.permissions], [before.code.version, [{ write: PROJECT }]]);
  assert.deepEqual([after.launch_form.cwd, after.limits.sharing], [PROJECT, "per-client"]);
  const { label, token } = await call("report");
  assert.deepEqual([label, reversed(token)], ["adopted", "replaced since"]);
  assert.equal(await call("read", { path: join(after.data_folder, "note.txt") }), "from before");

  await world.json(["rollback", "theirs", "--yes"]);
  assert.deepEqual([(await shown()).permissions, await offered()], [[], []]);
  await undo(world);
  const undone = {
    ...facts.theirs,
    args: ["-y", "packaged@1.0.0", "adopted"],
    env: { TOKEN: "replaced since" },
  };
  assert.deepEqual(entriesOf(world, "cursor"), { theirs: undone });
});

test("declining ends the offer, and a plugin without a backup is reviewed from its manifest", async (t) => {
  const { world, offered, call, shown } = await upgraded(t);
  const { digest } = await shown();
  await world.json(["adopt", "--again", "--decline"]);
  await world.json(["service", "stop"]);
  await askStore(world, "DELETE FROM client_entries");
  await unlock(world);
  assert.deepEqual([await offered(), (await shown()).digest], [[], digest]);

  await world.json(["adopt", "--again", "--only", "theirs", "--accept-changes"]);
  assert.deepEqual([(await shown()).launch_form.cwd, (await call("report")).label], [PROJECT, "adopted"]);
  await world.fails("unsupported", ["adopt", "--again", "--only", "notes", "--dry-run"]);
});
