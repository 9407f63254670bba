// A blocked host becomes a decision: later, or at once while the window is open.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { installProbe } from "./support/probe.mjs";
import { startEcho } from "./support/servers.mjs";
import { openWindow } from "./support/service.mjs";

async function setUp(t) {
  const world = createWorld(t);
  const [echo, probe] = [await startEcho(world), await installProbe(world)];
  return {
    world,
    echo,
    probe,
    decide: (decision, host = echo.host) => world.json(["blocked", "probe", `--${decision}`, host]),
    untilHeld: () =>
      until("it is held", async () => (await world.json(["blocked"])).find((one) => one.waiting)),
    attention: async () => (await world.json(["list"]))[0].attention,
    permissions: async () => (await world.json(["show", "probe"])).permissions,
  };
}

/** A hold ends in a refusal too, so this watches for one while the call lasts. */
async function assertRefusedAtOnce(world, probe, address) {
  let isOver = false;
  const call = probe.cannot("tcp", address, /blocked/).finally(() => {
    isOver = true;
  });
  const neverHeld = until("the call is over", async () => {
    assert.ok(!(await world.json(["blocked"])).some((request) => request.waiting), "it was held");
    return isOver;
  });
  await Promise.all([call, neverHeld]);
}

test("the model is told the host and that the user can allow it, but no command", async (t) => {
  const { world, echo } = await setUp(t);
  const client = await connect(world);
  const result = await client.callTool({ name: "probe__tcp", arguments: echo.at() });
  assert.equal(result.isError, true);
  assert.match(textOf(result), new RegExp(`blocked.*${echo.host}.*user can allow`));
  assert.doesNotMatch(textOf(result), /plugyard (allow|blocked)|--\w/);

  const unrelated = await client.callTool({ name: "probe__read", arguments: { path: "/absent" } });
  assert.doesNotMatch(textOf(unrelated), /blocked/);
});

test("with no window the request is kept once, and waits for the user", async (t) => {
  const { world, echo, probe, decide, attention } = await setUp(t);
  assert.deepEqual([await world.json(["blocked"]), await attention()], [[], []]);
  for (const name of ["localhost", "127.0.0.1"]) await assertRefusedAtOnce(world, probe, echo.at(name));
  await world.restartService();

  const [{ first_seen, ...request }, ...others] = await world.json(["blocked", "probe"]);
  assert.deepEqual(request, {
    plugin: "probe",
    kind: "host",
    target: echo.host,
    host: echo.host,
    project: null,
    folder: false,
    protected: false,
    gone: false,
    credentials: false,
    private: false,
    local: true,
    never: false,
    waiting: false,
  });
  assert.deepEqual(others, []);
  assert.ok(Date.parse(first_seen));
  assert.match(JSON.stringify(await attention()), /blocked-host/);
  assert.match((await world.run(["blocked"])).stdout, new RegExp(`probe.*${echo.host}`));

  await decide("always", `localhost:${echo.port}`);
  assert.equal(await probe.can("tcp", echo.at()), "hello");
  assert.deepEqual([await world.json(["blocked"]), await attention()], [[], []]);
});

test("once lets the held connection through, and grants nothing for good", async (t) => {
  const { world, echo, probe, decide, untilHeld, permissions } = await setUp(t);
  const window = await openWindow(world);
  const call = probe.can("tcp", echo.at());
  assert.equal((await untilHeld()).host, echo.host);
  await until("the window is told", () => /blocked/i.test(window.received));
  assert.equal(echo.accepted, 0);
  await decide("once");
  assert.equal(await call, "hello");

  assert.deepEqual(await permissions(), []);
  await world.restartService();
  await probe.cannot("tcp", echo.at(), /blocked/);
});

test("always lets it through, and lasts until it is revoked", async (t) => {
  const { world, echo, probe, decide, untilHeld, permissions } = await setUp(t);
  await openWindow(world);
  const call = probe.can("tcp", echo.at());
  await untilHeld();
  await decide("always");
  assert.equal(await call, "hello");

  assert.deepEqual(await permissions(), [{ network: echo.host }]);
  await world.restartService();
  assert.equal(await probe.can("tcp", echo.at()), "hello");
  await world.json(["revoke", "probe", "network", echo.host]);
  await probe.cannot("tcp", echo.at(), /blocked/);
});

test("never refuses it, and asks no more until it is forgotten", async (t) => {
  const { world, echo, probe, decide, untilHeld, attention } = await setUp(t);
  const window = await openWindow(world);
  const call = probe.cannot("tcp", echo.at(), /blocked/);
  await untilHeld();
  await decide("never");
  await call;

  await assertRefusedAtOnce(world, probe, echo.at());
  const [{ never, waiting }] = await world.json(["blocked"]);
  assert.deepEqual([never, waiting, await attention()], [true, false, []]);

  await decide("forget");
  const again = probe.cannot("tcp", echo.at(), /blocked/);
  await untilHeld();
  window.close();
  await again;
  assert.equal(echo.accepted, 0);
});

test("a name that turns out to be private is a second question", async (t) => {
  const { world, echo, probe, decide, untilHeld, permissions } = await setUp(t);
  const host = `site.localhost:${echo.port}`;
  await openWindow(world);
  const call = probe.can("tcp", echo.at("site.localhost"));
  assert.equal((await untilHeld()).private, false);
  await decide("always", host);
  assert.equal((await untilHeld()).private, true);
  assert.equal(echo.accepted, 0);
  await decide("always", host);
  assert.equal(await call, "hello");
  assert.deepEqual((await permissions()).at(-1), { private_network: host });
});

test("a held connection holds up no other call", async (t) => {
  const { world, echo, probe, untilHeld } = await setUp(t);
  const granted = await startEcho(world);
  await world.json(["allow", "probe", "network", granted.host]);
  await openWindow(world);
  const call = probe.can("tcp", echo.at());
  await untilHeld();
  assert.equal(await probe.can("tcp", granted.at()), "hello");
  await world.json(["allow", "probe", "network", echo.host]);
  assert.equal(await call, "hello");
});

test("a decision needs a host that was blocked, and only one answer", async (t) => {
  const { world, echo, probe } = await setUp(t);
  await world.fails("invalid-permission", ["blocked", "probe", "--always", echo.host]);
  await probe.cannot("tcp", echo.at(), /blocked/);
  await world.fails("usage", ["blocked", "--always", echo.host]);
  await world.fails("usage", ["blocked", "probe", "--always", echo.host, "--never", echo.host]);
  await world.fails("plugin-not-found", ["blocked", "absent"]);
  await probe.cannot("tcp", echo.at(), /blocked/);
});

test("removing a plugin forgets its requests and what it was allowed", async (t) => {
  const { world, echo, probe, decide } = await setUp(t);
  const servers = [echo, await startEcho(world), await startEcho(world)];
  for (const server of servers) await probe.cannot("tcp", server.at(), /blocked/);
  await decide("once", servers[0].host);
  await decide("always", servers[1].host);
  await world.json(["remove", "probe", "--yes"]);
  assert.deepEqual(await world.json(["blocked"]), []);

  await installProbe(world);
  for (const server of servers) await probe.cannot("tcp", server.at(), /blocked/);
});
