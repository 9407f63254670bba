// Only the provider's word ends a sign-in. Whatever else goes wrong in a refresh loses nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, toolNames } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { assertEchoes, failureOf, untilEchoes } from "../transports/support/calls.mjs";
import { accountOf, createOAuthWorld, RECONNECT, signIn, stateOf } from "./support/accounts.mjs";
import { watchNotifications } from "./support/notifications.mjs";

const OUTAGES = {
  "a 429": (_, response) => response.writeHead(429).end(),
  "a 503": (_, response) => response.writeHead(503).end('{"error": "invalid_grant"}'),
  "a dropped connection": (request) => request.socket.destroy(),
  "a captive portal's page": (_, response) => response.writeHead(200).end("<h1>Welcome</h1>"),
};

test("a refresh", async (t) => {
  const { world, keychain, provider, addSignedIn } = await createOAuthWorld(t);
  const notifications = await watchNotifications(world);
  const server = await addSignedIn("notes");
  const client = await connect(world);
  const call = (options) =>
    client.callTool({ name: "notes__echo", arguments: { message: "held" } }, undefined, options);

  /** Afterwards, what is stored must be good for another refresh. */
  const harmless = (name, fault) =>
    t.test(name, async () => {
      provider.expire();
      await fault();
      await world.restartService();
      provider.expire();
      await assertEchoes(client, "notes");
      assert.deepEqual([...new Set(provider.refreshes().map(({ status }) => status))], [200]);
      assert.deepEqual(notifications(), []);
    });

  /** Starts a call, and waits until the provider has rotated the token but not answered. */
  async function callUntilRotated(options) {
    let release;
    provider.beforeAnswer = () => {
      provider.beforeAnswer = null;
      return new Promise((resolve) => {
        release = resolve;
      });
    };
    const outcome = call(options).catch((error) => error);
    await until("the token is rotated", () => release);
    return { outcome, release };
  }

  for (const [label, outage] of Object.entries(OUTAGES)) {
    await harmless(`backs off after ${label}`, async () => {
      let attempts = 0;
      provider.disturb = (...exchange) => {
        attempts += 1;
        return outage(...exchange);
      };
      const failures = await Promise.all(Array.from({ length: 20 }, () => failureOf(client, "notes")));
      assert.ok(attempts < 10, `${attempts} attempts`);
      for (const failure of failures) assert.doesNotMatch(failure, /reconnect/);
      assert.equal((await accountOf(world, "notes")).state, "signed-in");
      provider.disturb = null;
      await untilEchoes(client, "notes", "again");
    });
  }

  await harmless("is not tried again within a Retry-After", async () => {
    let attempts = 0;
    provider.disturb = (_, response) => {
      attempts += 1;
      return response.writeHead(429, { "retry-after": "600" }).end();
    };
    for (const message of ["first", "second"]) await failureOf(client, "notes", message);
    provider.disturb = null;
    assert.equal(attempts, 1);
  });

  await harmless("hides one 502 from the call", async () => {
    provider.disturb = (_, response) => {
      provider.disturb = null;
      return response.writeHead(502).end();
    };
    await assertEchoes(client, "notes");
  });

  await harmless("does not begin while the keychain is locked", async () => {
    const before = provider.refreshes().length;
    await keychain.lock();
    assert.match(await failureOf(client, "notes"), /locked/);
    assert.equal(provider.refreshes().length, before);
    await keychain.unlock();
    await assertEchoes(client, "notes");
  });

  for (const [label, next] of [
    ["the next call", () => assertEchoes(client, "notes")],
    ["the service's end", () => world.json(["service", "stop"])],
    [
      "no call at all",
      () =>
        until("it is stored", async () =>
          (await keychain.search()).includes(provider.latest().refresh_token),
        ),
    ],
  ]) {
    await harmless(`that the keychain was locked in is stored with ${label}`, async () => {
      const { outcome, release } = await callUntilRotated();
      await keychain.lock();
      release();
      assert.equal((await outcome).isError, true);
      await keychain.unlock();
      await next();
    });
  }

  await harmless("goes on when its call is cancelled", async () => {
    const cancel = new AbortController();
    const { release } = await callUntilRotated({ signal: cancel.signal });
    cancel.abort();
    await until("the call has ended", async () =>
      (await world.json(["activity", "--kind", "call"])).some(({ outcome }) => outcome === "cancelled"),
    );
    release();
    await assertEchoes(client, "notes");
    assert.ok(!server.calls.includes("held"));
  });

  await harmless("is finished by a service that is stopping", async () => {
    const { outcome, release } = await callUntilRotated();
    const stopped = world.json(["service", "stop"]);
    await outcome;
    release();
    await stopped;
  });

  await t.test("is tried once when the server refuses every token", async () => {
    const before = provider.refreshes().length;
    server.disturb = ({ response }) => response.writeHead(401).end();
    assert.match(await failureOf(client, "notes"), RECONNECT);
    assert.equal(provider.refreshes().length - before, 1);
    await until("the user is notified", () => notifications().length === 1);
    server.disturb = null;
    await assertEchoes(client, "notes");
    assert.equal((await accountOf(world, "notes")).state, "signed-in");
  });

  await t.test("that gets invalid_grant asks for a new sign-in, once", async () => {
    const [before, notified] = [provider.refreshes().length, notifications().length];
    await provider.revokeLatest();
    for (const failure of await Promise.all(Array.from({ length: 10 }, () => failureOf(client, "notes")))) {
      assert.match(failure, RECONNECT);
      assert.doesNotMatch(failure, /refuses even a new token/);
    }
    await until("the user is notified", () => /notes.*has ended.*Accounts/.test(notifications().join("")));
    await world.restartService();
    assert.equal(await stateOf(world, "notes"), "needs-sign-in");
    const { state, who } = await accountOf(world, "notes");
    assert.deepEqual([state, who], ["expired", "ada@example.test"]);
    assert.deepEqual(await toolNames(client), ["notes__echo"]);
    assert.match(await failureOf(client, "notes"), RECONNECT);
    assert.equal(await keychain.search(), "");
    assert.equal(provider.refreshes().length - before, 1);
    assert.equal(notifications().length - notified, 1, notifications().join(""));

    await signIn(world, "notes");
    await assertEchoes(client, "notes");
  });
});
