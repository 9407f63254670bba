// However many clients wait, a refresh token is used once. The provider ends the sign-in if it is used twice.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, connectModern } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { assertEchoes } from "../transports/support/calls.mjs";
import { KINDS } from "../transports/support/remote.mjs";
import { accountOf, createOAuthWorld, renewFor, untilExpired } from "./support/accounts.mjs";

for (const label of ["modern", "legacy"]) {
  test(`the token of a ${label} server`, async (t) => {
    const { world, keychain, provider, addSignedIn } = await createOAuthWorld(t);
    const server = await addSignedIn("notes", KINDS[label]);
    const clients = [await connect(world), await connect(world), await connectModern(world)];
    const messages = Array.from({ length: 50 }, (_, index) => `call ${index}`);

    async function assertOneRefreshForAll() {
      const before = provider.refreshes().length;
      server.calls.length = 0;
      server.refusals.length = 0;
      await Promise.all(messages.map((message, index) => assertEchoes(clients[index % 3], "notes", message)));
      assert.deepEqual(server.calls.toSorted(), messages.toSorted());
      assert.equal(provider.refreshes().length - before, 1);
    }

    await t.test("is refreshed once for 50 calls of 3 clients that get a 401", async () => {
      await assertEchoes(clients[0], "notes");
      provider.expire();
      // Held until every call has been refused, so that all of them do wait for the one refresh.
      provider.beforeAnswer = () => until("all are refused", () => server.refusals.length >= messages.length);
      await assertOneRefreshForAll();
      provider.beforeAnswer = null;
      assert.equal(provider.refreshes().at(-1).params.resource, server.url);
    });

    await t.test("is refreshed once for 50 calls when it is known to have expired", async () => {
      await renewFor(1, provider, () => assertEchoes(clients[0], "notes"));
      await untilExpired(world, "notes");
      provider.expire();
      await assertOneRefreshForAll();
      assert.deepEqual(server.refusals, []);
    });

    await t.test("is refreshed once for 50 calls to a service that has just started", async () => {
      await world.restartService();
      provider.expire();
      await assertOneRefreshForAll();
    });

    await t.test("is refreshed without waiting for a refusal", async () => {
      await renewFor(2, provider, () => assertEchoes(clients[0], "notes"));
      const [short, refusals] = [provider.latest(), server.refusals.length];
      await until("it is refreshed", async () => {
        await assertEchoes(clients[0], "notes");
        return provider.latest() !== short;
      });
      assert.equal(server.refusals.length, refusals);
    });

    await t.test("is stored before it is used", async () => {
      const old = provider.latest();
      let hasArrived = false;
      server.disturb = ({ headers }) => {
        hasArrived ||= !headers.authorization.endsWith(old.access_token);
        return hasArrived;
      };
      provider.expire();
      const call = clients[0].callTool({ name: "notes__echo" }).catch(() => {});
      await until("the new token arrives", () => hasArrived);
      await world.killService();
      server.disturb = null;
      await call;
      assert.ok((await keychain.search()).includes(provider.latest().refresh_token));
      provider.expire();
      await assertEchoes(clients[0], "notes");
      assert.equal((await accountOf(world, "notes")).state, "signed-in");
    });
  });
}
