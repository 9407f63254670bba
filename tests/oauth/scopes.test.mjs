// A server that answers `insufficient_scope`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { assertEchoes, failureOf } from "../transports/support/calls.mjs";
import { accountOf, beginLogin, createOAuthWorld, RECONNECT, signIn } from "./support/accounts.mjs";
import { consent, recordBrowser, visit } from "./support/browser.mjs";

const EXTRAS = ["extra:1", "extra:2", "extra:3", "extra:4"];

test("more scopes", async (t) => {
  const { world, provider, addSignedIn } = await createOAuthWorld(t);
  const opened = recordBrowser(world);
  const client = await connect(world);
  const server = await addSignedIn("notes");

  await t.test("are asked of the user, and what needs none goes on working", async () => {
    server.callsNeed = ["notes:write"];
    assert.match(await failureOf(client, "notes"), /notes:write.*reconnect it under Accounts/s);
    const { state, wanted_scopes } = await accountOf(world, "notes");
    assert.deepEqual([state, wanted_scopes], ["needs-more", ["notes:write"]]);
    assert.match(JSON.stringify((await world.json(["list"]))[0].attention), /notes:write/);
    assert.deepEqual([opened(), provider.refreshes(), server.calls], [[], [], []]);
    server.callsNeed = [];
    await assertEchoes(client, "notes");
  });

  await t.test("are added to those that it has", async () => {
    server.callsNeed = ["notes:write"];
    const login = await beginLogin(world, "notes");
    await visit(await consent(login.url));
    const { state, scopes } = await login.succeeds();
    assert.match(login.output.stderr, /New +notes:write\n/);
    assert.deepEqual([state, scopes.toSorted()], ["signed-in", ["notes:read", "notes:write"]]);
    await assertEchoes(client, "notes");
    assert.deepEqual((await world.json(["list"]))[0].attention, []);
  });

  await t.test("are asked for as often as they help", async () => {
    for (const scope of EXTRAS.slice(0, 3)) {
      server.callsNeed = [scope];
      assert.match(await failureOf(client, "notes"), RECONNECT);
      await signIn(world, "notes");
      await assertEchoes(client, "notes");
    }
  });

  await t.test("are not asked for again once the provider has withheld them", async () => {
    const withheld = await addSignedIn("withheld");
    withheld.callsNeed = ["admin"];
    assert.match(await failureOf(client, "withheld"), RECONNECT);
    assert.deepEqual((await signIn(world, "withheld")).scopes, ["notes:read"]);
    assert.doesNotMatch(await failureOf(client, "withheld"), RECONNECT);
    assert.equal((await accountOf(world, "withheld")).state, "signed-in");
  });

  await t.test("are asked for three times by a server that always wants another", async () => {
    const greedy = await addSignedIn("greedy");
    const asked = [];
    for (const scope of EXTRAS) {
      greedy.callsNeed = [scope];
      if (!RECONNECT.test(await failureOf(client, "greedy"))) break;
      asked.push(scope);
      await signIn(world, "greedy");
    }
    assert.deepEqual(asked, EXTRAS.slice(0, 3));
  });

  await t.test("can be named by the user", async () => {
    const { scopes } = await signIn(world, "greedy", { args: ["--scope", "extra:4"] });
    assert.deepEqual(scopes.toSorted(), [...EXTRAS, "notes:read"]);
    await assertEchoes(client, "greedy");
  });
});
