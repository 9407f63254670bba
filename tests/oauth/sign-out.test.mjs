// Signing out and removing, at awkward moments.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { askStore } from "../support/store.mjs";
import { until } from "../support/wait.mjs";
import { assertEchoes, failureOf } from "../transports/support/calls.mjs";
import { accountOf, beginLogin, createOAuthWorld, RECONNECT, signIn } from "./support/accounts.mjs";
import { consent, visit } from "./support/browser.mjs";

test("no token is left", async (t) => {
  const { world, keychain, provider, add, addSignedIn } = await createOAuthWorld(t);
  const client = await connect(world);
  await addSignedIn("notes");

  await t.test("by a logout in the middle of a refresh", async () => {
    await assertEchoes(client, "notes");
    let logout;
    provider.beforeAnswer = async () => {
      provider.beforeAnswer = null;
      logout = world.json(["logout", "notes"]);
      await call;
    };
    provider.expire();
    const call = failureOf(client, "notes");
    await call;
    assert.equal((await logout).revoked, true);
    assert.equal(await provider.canRefresh(provider.latest().refresh_token), false);
    assert.equal(await keychain.search(), "");
    assert.match(await failureOf(client, "notes"), RECONNECT);
  });

  await t.test("by a logout that has to wait for the keychain", async () => {
    await signIn(world, "notes");
    await world.json(["service", "stop"]);
    await keychain.lock();
    await world.fails("keychain-locked", ["logout", "notes"]);
    await keychain.unlock();
    assert.equal((await world.json(["logout", "notes"])).revoked, true);
    assert.equal(await keychain.search(), "");
  });

  await t.test("by a plugin that is removed while the keychain is locked", async () => {
    await addSignedIn("hasty");
    await keychain.lock();
    assert.equal((await world.json(["remove", "hasty", "--yes"])).secrets_pending, 1);
    await keychain.unlock();
    await world.restartService();
    await until("the keychain is empty", async () => (await keychain.search()) === "");
  });

  await t.test("by a removal that fails, which leaves the plugin signed in", async () => {
    await addSignedIn("staying");
    const tokens = await keychain.search();
    await askStore(
      world,
      "CREATE TRIGGER fault BEFORE DELETE ON plugins BEGIN SELECT RAISE(FAIL, 'fault'); END",
    );
    await world.fails("store", ["remove", "staying", "--yes"]);
    await askStore(world, "DROP TRIGGER fault");
    assert.equal(await keychain.search(), tokens);
    await world.json(["remove", "staying", "--yes"]);
    assert.equal(await keychain.search(), "");
  });

  await t.test("by a browser that comes back after its plugin is removed", async () => {
    await add("gone");
    const login = await beginLogin(world, "gone");
    await world.json(["remove", "gone", "--yes"]);
    await login.fails("cancelled");
    assert.match((await visit(await consent(login.url))).html, /not signed in/);
    assert.equal(await keychain.search(), "");
  });

  await t.test("by a logout while the provider is down, which says so", async () => {
    await signIn(world, "notes");
    provider.stop();
    const { code, stdout } = await world.run(["logout", "notes"]);
    assert.equal(code, 0);
    assert.match(stdout, /did not confirm/);
    assert.equal(await keychain.search(), "");
    assert.equal((await accountOf(world, "notes")).state, "signed-out");
  });
});
