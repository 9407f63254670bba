// A remote plugin's secret goes to the origin that was approved, and shows nowhere else.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { filesHolding } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { variable } from "../support/plugins.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { assertEchoes, failureOf } from "./support/calls.mjs";
import { isCall, KINDS, openEventStream, refuse, remoteManifest, startEcho } from "./support/remote.mjs";

const SECRET = "key-5d1f0c9a77e2";
const KEY = { name: "API_KEY", required: true, secret: true };
const WITH_KEY = [["--secret", KEY.name], { input: `${SECRET}\n` }];

test("a secret header", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const client = await connect(world);
  // An HTTP library drops `Authorization` at a redirect by itself, but not a header like this.
  const manifest = (name, remote, settings = []) =>
    remoteManifest(world, name, remote, {
      headers: { "X-Api-Key": variable(KEY.name) },
      config: [KEY, ...settings],
    });
  const redirectTo = (location) => (seen) => seen.response.writeHead(307, { location }).end();
  const elsewhere = await startEcho(world, KINDS.modern);

  for (const [label, kind] of Object.entries(KINDS)) {
    await t.test(`${label}: is on every request, and a 401 names the setting to renew`, async () => {
      const remote = await startEcho(world, kind);
      await world.install(manifest(label, remote), ...WITH_KEY);
      await assertEchoes(client, label);
      assert.deepEqual([...new Set(remote.requests.map(({ headers }) => headers["x-api-key"]))], [SECRET]);

      const renewed = `${SECRET}-renewed`;
      remote.disturb = ({ headers, response }) =>
        headers["x-api-key"] !== renewed && response.writeHead(401).end();
      assert.match(await failureOf(client, label), /401.*API_KEY/s);
      await world.json(["config", label, "--secret", KEY.name], { input: `${renewed}\n` });
      await assertEchoes(client, label);
    });
  }

  await t.test("a 401 at an install names the setting too", async () => {
    const remote = await startEcho(world, KINDS.modern);
    remote.disturb = ({ response }) => response.writeHead(401).end();
    const error = await world.installFails("unauthorized", manifest("refused", remote), ...WITH_KEY);
    assert.match(error.hint, /API_KEY/);
  });

  for (const transport of ["http", "sse", "websocket"]) {
    await t.test(`${transport}: does not follow a redirect to another origin`, async () => {
      const remote = Object.assign(await startEcho(world, KINDS.modern), {
        disturb: redirectTo(elsewhere.url),
      });
      const url = transport === "websocket" ? remote.url.replace("http", "ws") : remote.url;
      const error = await world.installFails("unreachable", manifest("led", { transport, url }), ...WITH_KEY);
      assert.match(error.message, /another site/);
      assert.equal(remote.requests[0].headers["x-api-key"], SECRET);
      assert.equal(elsewhere.requests.length, 0);
    });
  }

  await t.test("in a call, follows a redirect within the origin and no other", async () => {
    const remote = await startEcho(world, KINDS.modern);
    await world.install(manifest("moved", remote), ...WITH_KEY);
    remote.disturb = (seen) => seen.url === "/mcp" && redirectTo("/mcp/")(seen);
    await assertEchoes(client, "moved");
    assert.equal(remote.received("tools/call").at(-1).headers["x-api-key"], SECRET);
    remote.disturb = redirectTo(elsewhere.url);
    assert.match(await failureOf(client, "moved"), /another site/);
    assert.equal(elsewhere.requests.length, 0);
  });

  await t.test("does not go to an SSE endpoint at another origin", async () => {
    const remote = await startEcho(world, KINDS.sse);
    for (const endpoint of [elsewhere.url, elsewhere.url.replace("http:", "")]) {
      remote.disturb = ({ method, response }) => {
        if (method === "GET") openEventStream(response).write(`event: endpoint\ndata: ${endpoint}\n\n`);
        return method === "GET";
      };
      const error = await world.installFails("start-failed", manifest("led", remote), ...WITH_KEY);
      assert.match(error.message, /another site/);
      await world.installFails(
        "start-failed",
        manifest("led", { ...remote, transport: "http" }),
        ...WITH_KEY,
      );
    }
    assert.equal(elsewhere.requests.length, 0);
  });

  await t.test("goes to another host only once that is approved", async () => {
    const [first, second] = [await startEcho(world, KINDS.modern), await startEcho(world, KINDS.modern)];
    const settings = [
      { name: "HOST", default: `127.0.0.1:${first.port}` },
      { name: "TEAM", default: "a" },
    ];
    const url = `http://${variable("HOST")}/${variable("TEAM")}`;
    await world.install(manifest("settable", { transport: "http", url }, settings), ...WITH_KEY);

    await world.json(["config", "settable", "--set", "TEAM=b"]);
    const moveTo = (host) => ["config", "settable", "--set", `HOST=${host}:${second.port}`];
    for (const host of ["localhost", "127.0.0.1"]) await world.fails("approval-needed", moveTo(host));
    await assertEchoes(client, "settable", "unmoved");
    assert.equal(first.received("tools/call")[0].url, "/b");
    assert.equal(second.requests.length, 0);

    await world.json([...moveTo("127.0.0.1"), "--yes"]);
    await assertEchoes(client, "settable", "moved");
    assert.deepEqual([first.calls, second.calls], [["unmoved"], ["moved"]]);
  });

  const quoting = (seen) =>
    refuse(seen, 200, { code: -32603, message: `Bad key ${seen.headers["x-api-key"]}.` });
  const assertHidden = (shown) => assert.ok(!JSON.stringify(shown).includes(SECRET), JSON.stringify(shown));

  await t.test("is masked where the server quotes it in refusing to start", async () => {
    const remote = Object.assign(await startEcho(world, KINDS.modern), { disturb: quoting });
    const error = await world.installFails("start-failed", manifest("quoting", remote), ...WITH_KEY);
    assert.match(error.message, /Bad key/);
    assertHidden(error);
  });

  await t.test("is masked where the server quotes it in a log message or in refusing a call", async () => {
    const remote = await startEcho(world, KINDS.modern);
    await world.install(manifest("quoting", remote), ...WITH_KEY);
    remote.disturb = (seen) => {
      if (!isCall(seen)) return false;
      const log = { method: "notifications/message", params: { level: "error", data: `Saw ${SECRET}.` } };
      const refusal = {
        id: seen.message.id,
        error: { code: -32603, message: `Bad key ${SECRET}.`, data: SECRET },
      };
      const events = [log, refusal].map(
        (message) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`,
      );
      return openEventStream(seen.response).end(events.join(""));
    };
    const printed = await world.run(["call", "quoting", "echo", "{}"]);
    assert.match(printed.stderr, /Bad key/);
    assertHidden(printed);
    const { message, data } = await client
      .callTool({ name: "quoting__echo" })
      .then(assert.fail, (error) => error);
    assertHidden([message, data]);
    await until("it is logged", async () => (await world.run(["logs", "quoting"])).stdout.includes("Saw "));
    assertHidden(await world.run(["logs", "quoting"]));
  });

  await t.test("in the URL, is left out of the error of a server that is down", async () => {
    const remote = await startEcho(world, KINDS.modern);
    const url = `${remote.url}?key=${variable(KEY.name)}`;
    await world.install(manifest("in-url", { ...remote, url }), ...WITH_KEY);
    assert.equal(remote.requests[0].url, `/mcp?key=${SECRET}`);
    await remote.stop();
    assertHidden(await failureOf(client, "in-url"));
  });

  await t.test("is in no reply and no file after all that", async () => {
    const perPlugin = (await world.installedNames()).flatMap((name) => [
      ["show", name],
      ["logs", name],
    ]);
    for (const args of [["list"], ["activity"], ["doctor"], ...perPlugin]) {
      assertHidden(await world.run(["--json", ...args]));
    }
    await client.close();
    await world.json(["service", "stop"]);
    assert.deepEqual(filesHolding(world.state, SECRET), []);
  });
});
