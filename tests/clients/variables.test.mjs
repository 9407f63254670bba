import assert from "node:assert/strict";
import { test } from "node:test";
import { filesHolding } from "../support/files.mjs";
import { variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { addClient } from "./support/entries.mjs";
import { entriesOf, writeEntries } from "./support/formats.mjs";
import { newKey } from "./support/servers.mjs";

test("an edit leaves the variables in a client's own entries unexpanded", async (t) => {
  const key = newKey();
  const world = createWorld(t, { env: { THEIR_KEY: key } });
  for (const [id, name] of Object.entries({ "claude-code": "THEIR_KEY", cursor: "env:THEIR_KEY" })) {
    const theirs = { command: "their-server", args: [variable(name)], env: { KEY: variable(name) } };
    writeEntries(world, id, { theirs });
    const edits = await addClient(world, id);
    assert.deepEqual(Object.keys(entriesOf(world, id)), ["theirs", "plugyard"]);
    assert.deepEqual(entriesOf(world, id).theirs, theirs);
    assert.ok(!JSON.stringify(edits).includes(key));
  }
  assert.deepEqual(filesHolding(world.root, key), []);
});
