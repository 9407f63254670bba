// The HTTP endpoint: where it listens, and whom it lets in.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:net";
import { test } from "node:test";
import { toolNames } from "../support/clients.mjs";
import { filesHolding } from "../support/files.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { assertEchoes } from "./support/calls.mjs";
import { connectModernOverHttp, connectOverHttp } from "./support/endpoint.mjs";
import { KINDS, remoteManifest, startEcho } from "./support/remote.mjs";

const INITIALIZE = {
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "raw", version: "1.0.0" } },
};
const PING = { method: "ping" };

/** By node:http, since `fetch` does not let a caller set `Host`. */
async function send({ url, token }, { method = "POST", message = INITIALIZE, headers } = {}) {
  const usual = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  const authorization = token && { authorization: `Bearer ${token}` };
  const sending = request(url, { method, agent: false, headers: { ...usual, ...authorization, ...headers } });
  sending.end(method === "POST" ? JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }) : undefined);
  const [response] = await once(sending, "response");
  return response.on("error", () => {}).resume();
}

const statusOf = async (...args) => (await send(...args)).statusCode;
const openSession = async (issued) => ({ "mcp-session-id": (await send(issued)).headers["mcp-session-id"] });

async function listeningAddresses(world) {
  const owner = `pid=${await world.servicePid()},`;
  const sockets = (await stdoutOf("ss", ["-Hltnp"])).split("\n");
  return sockets.filter((line) => line.includes(owner)).map((line) => line.split(/\s+/)[3]);
}

async function takePort(world, port = 0) {
  const server = createServer();
  await once(server.listen(port, "127.0.0.1"), "listening");
  world.defer(() => server.close());
  return { port: server.address().port, release: () => once(server.close(), "close") };
}

test("where the endpoint listens", async (t) => {
  const world = createWorld(t);
  const status = () => world.json(["http", "status"]);
  const { token } = await world.json(["http", "add", "editor"]);

  await t.test("nowhere until it is switched on, even with a token", async () => {
    const { enabled, url } = await status();
    assert.deepEqual({ enabled, url }, { enabled: false, url: null });
    assert.deepEqual(await listeningAddresses(world), []);
  });

  const { url, port } = await world.json(["http", "on"]);
  const assertServes = async () => {
    assert.deepEqual(await listeningAddresses(world), [`127.0.0.1:${port}`]);
    assert.equal(await statusOf({ url, token }), 200);
  };

  await t.test("on the loopback address alone", assertServes);

  await t.test("on the same port after a restart, where an old session is told to begin again", async () => {
    const headers = await openSession({ url, token });
    await world.restartService();
    await assertServes();
    assert.equal(await statusOf({ url, token }, { message: PING, headers }), 404);
  });

  await t.test("where it was, if asked to move to a taken port", async () => {
    const taken = await takePort(world);
    const error = await world.fails("port-unavailable", ["http", "on", "--port", String(taken.port)]);
    assert.match(error.message, new RegExp(`Port ${taken.port}`));
    await assertServes();
  });

  await t.test("nowhere if its port was taken meanwhile, and it says so", async () => {
    await world.json(["service", "stop"]);
    const taken = await takePort(world, port);
    await world.json(["service", "start"]);
    assert.match((await status()).problem, new RegExp(`Port ${port}`));
    assert.deepEqual(await listeningAddresses(world), []);
    await taken.release();
    await world.json(["http", "on"]);
    await assertServes();
  });

  await t.test("nowhere once it is switched off, also after a restart", async () => {
    const stream = await send({ url, token }, { method: "GET", headers: await openSession({ url, token }) });
    await world.json(["http", "off"]);
    await until("the open stream has ended", () => stream.destroyed);
    assert.deepEqual(await listeningAddresses(world), []);
    await world.restartService();
    assert.deepEqual(await listeningAddresses(world), []);
  });
});

test("whom the endpoint lets in", async (t) => {
  const world = createWorld(t);
  const [notes, mail] = [await startEcho(world, KINDS.modern), await startEcho(world, KINDS.modern)];
  await world.install(remoteManifest(world, "notes", notes));
  await world.install(remoteManifest(world, "mail", mail));
  const { url, port } = await world.json(["http", "on"]);
  const issue = (...args) => world.json(["http", "add", ...args]);
  const [editor, other] = [await issue("editor"), await issue("other")];

  await t.test("a token as a header or in the path, and nobody without one", async () => {
    assert.equal(await statusOf(editor), 200);
    assert.equal(await statusOf({ url: `${url}/${editor.token}` }), 200);
    const wrong = editor.token.slice(0, -1);
    const strangers = [{ url }, { url: `${url}/` }, { url, token: wrong }, { url: `${url}/${wrong}` }];
    for (const stranger of [...strangers, { url: `${url}?token=${editor.token}` }]) {
      for (const method of ["POST", "GET", "DELETE"]) {
        const { statusCode, headers } = await send(stranger, { method });
        assert.deepEqual([statusCode, headers["www-authenticate"]], [401, "Bearer"]);
      }
    }
  });

  await t.test("no request that names another site as its Host or Origin", async () => {
    const foreign = [
      ...["site.test", `site.test:${port}`, "localhost.site.test", "127.0.0.1.site.test"].map((host) => ({
        host,
      })),
      ...["https://site.test", "http://localhost.site.test", "null"].map((origin) => ({ origin })),
    ];
    for (const headers of foreign)
      assert.equal(await statusOf(editor, { headers }), 403, JSON.stringify(headers));
    for (const headers of [{ host: `localhost:${port}` }, { origin: "http://localhost:5173" }]) {
      assert.equal(await statusOf(editor, { headers }), 200, JSON.stringify(headers));
    }
  });

  await t.test("no token into another's session", async () => {
    const headers = await openSession(editor);
    for (const method of ["POST", "GET", "DELETE"]) {
      assert.equal(await statusOf(other, { method, message: PING, headers }), 404);
    }
    assert.equal(await statusOf({ url }, { message: PING, headers }), 401);
    assert.equal(await statusOf(editor, { message: PING, headers }), 200);
  });

  await t.test("a token to its own plugin or profile, and to nothing else", async () => {
    await world.json(["profile", "create", "writing", "--plugin", "notes"]);
    const scopes = { echo: ["--plugin", "notes"], notes__echo: ["--profile", "writing"] };
    for (const [name, scope] of Object.entries(scopes)) {
      const issued = await issue(scope[1], ...scope);
      for (const client of [
        await connectOverHttp(world, issued),
        await connectModernOverHttp(world, issued),
      ]) {
        assert.deepEqual(await toolNames(client), [name]);
        assert.equal(textOf(await client.callTool({ name, arguments: { message: "in" } })), "Echo: in");
        await assert.rejects(
          client.callTool({ name: "mail__echo", arguments: { message: "out" } }),
          /mail__echo/,
        );
      }
    }
    assert.deepEqual(mail.calls, []);
  });

  await t.test("a revoked token no more, even with a stream open", async () => {
    const headers = await openSession(other);
    const stream = await send(other, { method: "GET", headers });
    assert.equal(stream.statusCode, 200);
    await world.json(["http", "remove", "other"]);
    await until("its stream has ended", () => stream.destroyed);
    await issue("other");
    assert.equal(await statusOf(other, { message: PING, headers }), 401);
    assert.equal(await statusOf(other), 401);
    await assertEchoes(await connectOverHttp(world, editor), "notes");
  });

  await t.test("a token is never passed on, shown again or stored", async () => {
    const passedOn = notes.requests.map(({ headers, message }) => ({ headers, message }));
    const shown = JSON.stringify([
      passedOn,
      await world.json(["http", "status"]),
      await world.json(["activity"]),
    ]);
    assert.match(shown, /editor/);
    await world.json(["service", "stop"]);
    for (const { token } of [editor, other]) {
      assert.ok(!shown.includes(token));
      assert.deepEqual(filesHolding(world.root, token), []);
    }
  });
});
