// From a server's URL to its tools, and out again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, connectModern, toolNames } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { assertEchoes, failureOf } from "../transports/support/calls.mjs";
import { KINDS } from "../transports/support/remote.mjs";
import { accountOf, createOAuthWorld, RECONNECT, signIn, stateOf } from "./support/accounts.mjs";
import { consent, recordBrowser, visit } from "./support/browser.mjs";

test("an account", async (t) => {
  const { world, keychain, provider, add, addSignedIn } = await createOAuthWorld(t);
  const opened = recordBrowser(world);
  const client = await connect(world);
  const server = await add("notes");
  const assertRevoked = async ({ access_token, refresh_token }) => {
    assert.equal(await provider.inspect(access_token), undefined);
    assert.equal(await provider.canRefresh(refresh_token), false);
  };

  await t.test("is asked for by an install, which contacts no provider", async () => {
    const { state, next_step } = await world.json(["show", "notes"]);
    assert.equal(state, "needs-sign-in");
    assert.match(next_step, /plugyard login notes/);
    assert.equal((await accountOf(world, "notes")).state, "signed-out");
    assert.deepEqual([await toolNames(client), provider.exchanges, opened()], [[], [], []]);
  });

  await t.test("is signed in to in the system browser, once the provider and scopes are shown", async () => {
    const changes = client.listChanges;
    const login = world.start(["login", "notes"]);
    const [[url, ...others]] = await until("the browser opens", () => opened().length > 0 && opened());
    assert.deepEqual(others, []);
    const asks = Object.fromEntries(new URL(url).searchParams);
    assert.deepEqual(
      [new URL(url).host, asks.code_challenge_method, asks.resource, asks.scope],
      [provider.host, "S256", server.url, "openid email notes:read offline_access"],
    );
    assert.match(asks.redirect_uri, /^http:\/\/127\.0\.0\.1:\d+\//);
    await until("the scopes are shown", () => login.output.stderr.includes(asks.scope));
    assert.match(
      login.output.stderr,
      new RegExp(`${provider.host}.*notes, at 127.0.0.1:${server.port}`, "s"),
    );

    const page = await visit(await consent(url));
    assert.deepEqual([page.status, /You are signed in/.test(page.html)], [200, true]);
    const { code, stdout } = await login.done;
    assert.deepEqual([code, stdout], [0, `notes is signed in at ${provider.host} as ada@example.test.\n`]);
    assert.equal(provider.at("registration")[0].answer.application_type, "native");
    assert.equal(provider.at("token")[0].params.resource, server.url);
    await until("the client is told", () => client.listChanges > changes);
  });

  await t.test("serves the client that was connected, and any other", async () => {
    assert.deepEqual(await toolNames(client), ["notes__echo"]);
    await assertEchoes(client, "notes");
    await assertEchoes(await connectModern(world), "notes");
    assert.deepEqual(server.callers, ["ada", "ada"]);
  });

  await t.test("shows who, the scopes and the expiry", async () => {
    const { since, expires, ...account } = await accountOf(world, "notes");
    assert.deepEqual(
      [account.state, account.provider, account.who, account.scopes, account.renews],
      ["signed-in", provider.host, "ada@example.test", ["notes:read"], true],
    );
    assert.equal(Math.round((Date.parse(expires) - Date.parse(since)) / 3_600_000), 1);
    assert.match((await world.run(["accounts"])).stdout, /notes +signed-in .*ada@example.test.*notes:read/);
  });

  await t.test("is in the keychain, and outlasts the service", async () => {
    assert.ok((await keychain.search()).includes(provider.latest().refresh_token));
    await world.restartService();
    await assertEchoes(client, "notes");
    assert.equal(provider.issued().length, 1);
  });

  await t.test("is replaced and revoked by another user's sign-in, with the same registration", async () => {
    const old = provider.latest();
    assert.equal((await signIn(world, "notes", { user: "grace" })).who, "grace@example.test");
    await assertEchoes(client, "notes");
    assert.equal(server.callers.at(-1), "grace");
    assert.equal(provider.at("registration").length, 1);
    assert.ok(!(await keychain.search()).includes(old.refresh_token));
    await assertRevoked(old);
    assert.equal(opened().length, 1, "--no-browser opens none");
  });

  await t.test("is not that of a second install of the same URL", async () => {
    assert.equal((await world.install(server.url, ["--name", "work"])).state, "needs-sign-in");
    await signIn(world, "work", { user: "alan" });
    for (const name of ["notes", "work", "notes"]) await assertEchoes(client, name);
    assert.deepEqual(server.callers.slice(-3), ["grace", "alan", "grace"]);
  });

  await t.test("is revoked and deleted with its plugin, and no other is", async () => {
    const tokens = provider.latest();
    await world.json(["remove", "work", "--yes"]);
    await assertRevoked(tokens);
    assert.ok(!(await keychain.search()).includes(tokens.refresh_token));
    assert.equal(await accountOf(world, "work"), undefined);
    await assertEchoes(client, "notes");
  });

  await t.test("is revoked and deleted by logout, and its tools stay listed", async () => {
    const tokens = provider.issued().at(-2);
    assert.equal(await provider.canRefresh(tokens.refresh_token), true);
    assert.equal((await world.json(["logout", "notes"])).revoked, true);
    await assertRevoked(tokens);
    assert.equal(await keychain.search(), "");
    assert.equal(await stateOf(world, "notes"), "needs-sign-in");
    assert.deepEqual(await toolNames(client), ["notes__echo"]);
    assert.match(await failureOf(client, "notes"), RECONNECT);
  });

  await t.test("that has no refresh token lasts as long as its access token", async () => {
    await add("brief");
    provider.omitted = ["refresh_token"];
    assert.equal((await signIn(world, "brief")).renews, false);
    provider.omitted = [];
    await assertEchoes(client, "brief");
    provider.expire();
    assert.match(await failureOf(client, "brief"), RECONNECT);
    assert.equal(await stateOf(world, "brief"), "needs-sign-in");
  });

  for (const label of ["legacy", "sse"]) {
    await t.test(`${label}: has its token on every request, and a new one after a 401`, async () => {
      const older = await addSignedIn(label, KINDS[label]);
      older.requests.length = 0;
      await assertEchoes(client, label, "first");
      const before = provider.refreshes().length;
      provider.expire();
      await assertEchoes(client, label, "second");
      assert.deepEqual([older.calls, provider.refreshes().length - before], [["first", "second"], 1]);
      for (const { headers, url } of older.requests) assert.match(headers.authorization ?? url, /^Bearer /);
      await world.json(["remove", label, "--yes"]);
    });
  }
});
