// A stdio plugin with `oauth.env`, and a provider that its manifest describes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect, toolNames } from "../support/clients.mjs";
import { fixturePlugin, traceFolder } from "../support/plugins.mjs";
import { freePort } from "../support/ports.mjs";
import { processesWith, serversWith } from "../support/processes.mjs";
import { until } from "../support/wait.mjs";
import { textOf } from "../support/world.mjs";
import { createOAuthWorld, RECONNECT, signIn, stateOf, untilExpired } from "./support/accounts.mjs";
import { publicClient, tokenOf } from "./support/local.mjs";

test("a local plugin", async (t) => {
  const port = await freePort();
  const { world, provider } = await createOAuthWorld(t, { clients: [publicClient(port)] });
  const traces = traceFolder(world);
  const account = {
    env: "FIXTURE_TOKEN",
    client_id: "local-app",
    redirect: port,
    scopes: ["openid", "offline_access"],
  };
  const source = fixturePlugin(world, {
    args: [`--trace=${traces.path("trace")}`],
    permissions: traces.permissions,
    oauth: {
      ...account,
      authorization_url: `${provider.url}/auth`,
      token_url: `${provider.url}/token`,
      revocation_url: `${provider.url}/token/revocation`,
    },
  });
  const client = await connect(world);
  const call = (tool, options) => client.callTool({ name: `fixture__${tool}` }, undefined, options);
  const report = async () => JSON.parse(textOf(await call("report")));

  await t.test("shows its provider in the review, and does not run before a sign-in", async () => {
    const { stdout } = await world.run(["review", source]);
    assert.match(stdout, /your account at 127.0.0.1.*openid offline_access.*with FIXTURE_TOKEN=/s);
    assert.equal((await world.install(source)).state, "needs-sign-in");
    assert.deepEqual(traces.lines("trace"), []);
  });

  await t.test("gets the access token in its variable, and nothing else of the account", async () => {
    assert.equal((await signIn(world, "fixture")).who, "ada");
    assert.deepEqual([provider.at("discovery"), provider.at("registration")], [[], []]);
    assert.ok((await toolNames(client)).includes("fixture__report"));
    const { access_token, refresh_token, id_token } = provider.latest();
    assert.equal(tokenOf(await report()), access_token);
    const processes = processesWith(world.marker);
    assert.notDeepEqual(processes, []);
    for (const { pid, argv } of processes) {
      const given = `${argv}${readFileSync(`/proc/${pid}/environ`)}`;
      assert.ok(!given.includes(refresh_token) && !given.includes(id_token));
    }
    assert.deepEqual(processesWith(access_token), []);
  });

  await t.test("keeps running while its token is good", async () => {
    assert.equal((await report()).instance, (await report()).instance);
  });

  await t.test("is restarted with a new token between calls, and not during one", async () => {
    provider.lifetime = 1;
    await signIn(world, "fixture");
    const cancel = new AbortController();
    let hasEnded = false;
    const long = call("hang", { signal: cancel.signal })
      .catch(() => {})
      .finally(() => {
        hasEnded = true;
      });
    await until("the long call has begun", () => traces.lines("trace").includes("hang"));
    const [[{ pid }], old] = [serversWith(world.marker), provider.latest()];
    provider.lifetime = 3600;
    await untilExpired(world, "fixture");

    const next = report();
    await until("the token is renewed", async () => {
      const [{ expires }] = await world.json(["accounts"]);
      return provider.latest() !== old && Date.parse(expires) > Date.now();
    });
    assert.ok(serversWith(world.marker).some((server) => server.pid === pid));
    assert.equal(hasEnded, false);
    cancel.abort();
    await long;
    assert.equal(tokenOf(await next), provider.latest().access_token);
    await until("the old process is gone", () =>
      serversWith(world.marker).every((server) => server.pid !== pid),
    );
    assert.equal((await world.json(["show", "fixture"])).state, "running");
  });

  await t.test("is stopped by logout, and its token revoked", async () => {
    assert.equal((await world.json(["logout", "fixture"])).revoked, true);
    assert.deepEqual(serversWith(world.marker), []);
    assert.equal(await provider.inspect(provider.latest().access_token), undefined);
    assert.match(textOf(await call("report")), RECONNECT);
  });

  await t.test("may name its provider by `issuer` alone, and is asked to sign in again by it", async () => {
    await world.install(fixturePlugin(world, { name: "found", oauth: { ...account, issuer: provider.url } }));
    provider.lifetime = 1;
    await signIn(world, "found");
    assert.equal(tokenOf(await world.report("found")), provider.latest().access_token);
    await provider.revokeLatest();
    await untilExpired(world, "found");
    await world.fails("needs-sign-in", ["call", "found", "report"]);
    assert.equal(await stateOf(world, "found"), "needs-sign-in");
  });
});
