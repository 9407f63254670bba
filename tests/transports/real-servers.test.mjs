// Servers of the official SDKs on every transport, used by the official clients through both ways in.

import assert from "node:assert/strict";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createServer as createEverything } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { CURRENT_SDK, WEBSOCKET_SDK } from "../../scripts/lib/python-sdk.mjs";
import { connect, connectModern, toolNames } from "../support/clients.mjs";
import { writeManifest } from "../support/plugins.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { createWorld } from "../support/world.mjs";
import { MODERN } from "./fixtures/echo.mjs";
import { assertEchoes } from "./support/calls.mjs";
import { connectModernOverHttp, connectOverHttp } from "./support/endpoint.mjs";
import { NODE_MODULES, python, startPythonServer, stdioManifest } from "./support/local.mjs";
import { KINDS, oldSse, remoteManifest, startEcho, startRemote, withSessions } from "./support/remote.mjs";

/** A manifest by each plugin's name. */
async function startServers(world) {
  // Its own HTTP entry points listen on every interface.
  const everything = () => {
    const { server, cleanup } = createEverything();
    server.server.onclose = cleanup;
    world.defer(() => server.close());
    return server;
  };
  const [sessions, sse, modern, pythonPort, websocketPort] = await Promise.all([
    startRemote(world, () => withSessions(everything)),
    startRemote(world, () => oldSse(everything)),
    startEcho(world, KINDS.modern),
    startPythonServer(world, CURRENT_SDK, "server.py", "http"),
    startPythonServer(world, WEBSOCKET_SDK, "websocket_server.py"),
  ]);
  const remote = (transport, url) => (name) => remoteManifest(world, name, { transport, url });
  const local = (server, permissions) => (name) => writeManifest(world, { name, server, permissions });
  const script = join(NODE_MODULES, "@modelcontextprotocol/server-everything/dist/index.js");
  const [command, args] = python(CURRENT_SDK, "server.py", "stdio", world.marker);
  const pythonFolders = [CURRENT_SDK.venv, join(realpathSync(command), "../.."), dirname(args[1])];
  return {
    "everything-stdio": local({ command: "node", args: [script, "stdio", world.marker] }, [
      { read: NODE_MODULES },
    ]),
    "everything-http": remote("http", sessions.url),
    "everything-sse": remote("sse", sse.url),
    "everything-sse-as-http": remote("http", sse.url),
    "modern-stdio": (name) => stdioManifest(world, name, MODERN),
    "modern-http": remote("http", modern.url),
    "python-stdio": local(
      { command, args },
      pythonFolders.map((read) => ({ read })),
    ),
    "python-http": remote("http", `http://127.0.0.1:${pythonPort}/mcp`),
    "python-sse": remote("sse", `http://127.0.0.1:${pythonPort}/sse`),
    "python-sse-as-http": remote("http", `http://127.0.0.1:${pythonPort}/sse`),
    "python-websocket": remote("websocket", `ws://127.0.0.1:${websocketPort}/`),
  };
}

test("real servers and real clients", async (t) => {
  const world = createWorld(t);
  const manifests = await startServers(world);
  const plugins = Object.keys(manifests);
  for (const name of plugins) {
    await t.test(`${name} installs`, async () => {
      await world.install(manifests[name](name));
      assert.match(JSON.stringify(await world.json(["tools", name])), /"echo"/);
    });
  }
  await world.json(["http", "on"]);
  const issued = await world.json(["http", "add", "everyone"]);

  const typescriptClients = {
    "legacy, through connect": () => connect(world),
    "modern, through connect": () => connectModern(world),
    "legacy, over HTTP": () => connectOverHttp(world, issued),
    "modern, over HTTP": () => connectModernOverHttp(world, issued),
  };
  for (const [way, open] of Object.entries(typescriptClients)) {
    await t.test(`the TypeScript client, ${way}`, async () => {
      const client = await open();
      const listed = (await toolNames(client)).filter((name) => name.endsWith("__echo"));
      assert.deepEqual(listed.sort(), plugins.map((name) => `${name}__echo`).sort());
      for (const name of plugins) await assertEchoes(client, name, `${name}, ${way} ✓`);
    });
  }

  const ways = {
    "through connect": { command: world.command[0], args: ["connect"], env: world.env },
    "over HTTP": { url: `${issued.url}/${issued.token}` },
  };
  for (const [way, server] of Object.entries(ways)) {
    for (const [mode, revision] of Object.entries({ legacy: "2025-11-25", auto: MODERN })) {
      await t.test(`the Python client of ${revision}, ${way}`, async () => {
        const input = JSON.stringify({ mode, message: `${way} ✓`, ...server });
        const printed = await stdoutOf(...python(CURRENT_SDK, "client.py"), { input, env: world.env });
        const answers = Object.fromEntries(plugins.map((name) => [`${name}__echo`, `Echo: ${way} ✓`]));
        assert.deepEqual(JSON.parse(printed), { revision, answers });
      });
    }
  }
});
