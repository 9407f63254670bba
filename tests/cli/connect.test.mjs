// `plugyard connect`, as the official SDK's clients see it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { connect, connectModern, toolNames } from "../support/clients.mjs";
import { untilNoProcess } from "../support/leftovers.mjs";
import { fixturePlugin, traceFolder } from "../support/plugins.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";

async function setUp(t, options) {
  const world = createWorld(t);
  const traces = traceFolder(world);
  const args = [`--trace=${traces.path("events")}`, `--hang-if=${traces.path("stuck")}`];
  await world.install(fixturePlugin(world, { args, permissions: traces.permissions, ...options }));
  const untilTraced = (event) =>
    until(`the plugin notes ${event}`, () => traces.lines("events").includes(event));
  return { world, traces, untilTraced };
}

async function echo(client, message, plugin = "fixture") {
  return textOf(await client.callTool({ name: `${plugin}__echo`, arguments: { message } }));
}

async function instanceOf(client) {
  return JSON.parse(textOf(await client.callTool({ name: "fixture__report" }))).instance;
}

/** What the model is told of a call that must fail, as a tool error or a protocol error. */
function failureOf(call) {
  const fromResult = (result) => {
    assert.equal(result.isError, true);
    return textOf(result);
  };
  return call.then(fromResult, (error) => {
    assert.doesNotMatch(error.message, /Request timed out|Connection closed/);
    return error.message;
  });
}

test("with no plugins a client still connects", async (t) => {
  assert.deepEqual(await toolNames(await connect(createWorld(t))), []);
});

test("clients of both eras share one process", async (t) => {
  const { world } = await setUp(t);
  const [legacy, modern] = [await connect(world), await connectModern(world)];
  assert.deepEqual(await toolNames(modern), await toolNames(legacy));
  assert.equal(await instanceOf(modern), await instanceOf(legacy));
  const messages = Array.from({ length: 40 }, (_, index) => `message ${index}`);
  const answers = messages.map((message, index) => echo(index % 2 ? legacy : modern, message));
  assert.deepEqual(await Promise.all(answers), messages);
});

test("fields that Plugyard does not know pass through", async (t) => {
  const { world } = await setUp(t);
  const client = await connect(world);
  const { tools } = await client.request({ method: "tools/list" }, ResultSchema);
  const tool = tools.find(({ name }) => name === "fixture__unusual");
  assert.deepEqual([tool.futureToolKey, tool.annotations], [{ kept: true }, { futureHint: true }]);
  const expected = {
    content: [{ type: "text", text: "unusual", futurePartKey: [1, null] }],
    futureResultKey: { kept: true },
    _meta: { "example.test/kept": 1 },
  };
  const call = { method: "tools/call", params: { name: tool.name, arguments: {} } };
  assert.deepEqual(await client.request(call, ResultSchema), expected);
  assert.deepEqual(await world.call("fixture", "unusual"), expected);
});

test("a large message passes whole", async (t) => {
  const { world } = await setUp(t);
  const message = "é文\n".repeat(500_000);
  assert.ok((await echo(await connect(world), message)) === message);
});

test("a client is told when plugins come and go", async (t) => {
  const { world } = await setUp(t);
  const client = await connect(world);
  const pluginsAfter = async (change) => {
    const before = client.listChanges;
    await change();
    await until("the client is told", () => client.listChanges > before);
    return [...new Set((await toolNames(client)).map((name) => name.split("__")[0]))];
  };
  await client.listTools();
  const second = fixturePlugin(world, { name: "second" });
  assert.deepEqual(await pluginsAfter(() => world.install(second)), ["fixture", "second"]);
  assert.deepEqual(await pluginsAfter(() => world.json(["disable", "fixture"])), ["second"]);
  await failureOf(client.callTool({ name: "fixture__report" }));
  assert.deepEqual(await pluginsAfter(() => world.json(["remove", "second", "--yes"])), []);
});

test("a plugin that hangs at start costs only itself, and the list stays the same", async (t) => {
  const { world, traces } = await setUp(t, { server: { startup_timeout: "never" } });
  await world.install(fixturePlugin(world, { name: "healthy" }));
  const client = await connect(world);
  const list = async () => JSON.stringify(await client.request({ method: "tools/list" }, ResultSchema));
  const before = await list();
  await untilNoProcess(world);

  writeFileSync(traces.path("stuck"), "");
  const stuck = failureOf(client.callTool({ name: "fixture__report" }));
  await world.untilState("fixture", "starting");
  assert.equal(await list(), before);
  assert.equal(await echo(client, "fine", "healthy"), "fine");
  await world.json(["auto-start", "healthy", "on"]);
  await failureOf(client.callTool({ name: "healthy__crash" }));
  assert.equal(await list(), before);

  await world.json(["stop", "fixture"]);
  assert.match(await stuck, /stopped/);
});

test("cancelling a call reaches the plugin", async (t) => {
  const { world, untilTraced } = await setUp(t);
  const client = await connect(world);
  const cancel = new AbortController();
  const call = client.callTool({ name: "fixture__hang" }, undefined, { signal: cancel.signal });
  await untilTraced("hang");
  cancel.abort();
  await assert.rejects(call);
  await untilTraced("cancelled");
  assert.equal(await echo(client, "next"), "next");
});

test("--plugin reaches that plugin alone", async (t) => {
  const { world } = await setUp(t);
  await world.install(fixturePlugin(world, { name: "second" }));
  const client = await connect(world, { args: ["--plugin", "fixture"] });
  const own = (await world.json(["tools", "fixture"])).map((tool) => tool.name);
  const listed = await toolNames(client);
  assert.deepEqual(listed.toSorted(), own);
  assert.deepEqual(listed.slice(0, 2), ["echo", "report"], "in the server's own order");
  await failureOf(client.callTool({ name: "second__report" }));
});

test("a plugin whose manifest turns tools off offers none", async (t) => {
  const { world } = await setUp(t, { capabilities: { tools: false } });
  const client = await connect(world);
  assert.deepEqual(await toolNames(client), []);
  await failureOf(client.callTool({ name: "fixture__report" }));
});

for (const [era, connectClient] of Object.entries({ legacy: connect, "2026-07-28": connectModern })) {
  test(`when the service dies, a ${era} client's call fails and it carries on`, async (t) => {
    const { world, untilTraced } = await setUp(t);
    const client = await connectClient(world);
    const inFlight = failureOf(client.callTool({ name: "fixture__hang" }));
    await untilTraced("hang");
    await world.killService();
    assert.match(await inFlight, /Plugyard/);
    assert.equal(await echo(client, "again"), "again");
  });
}

test("after `service stop`, a client's next message brings the service back", async (t) => {
  const { world } = await setUp(t);
  const client = await connect(world);
  await client.listTools();
  await world.json(["service", "stop"]);
  assert.equal((await world.json(["service", "status"])).running, false);
  assert.equal(await echo(client, "again"), "again");
  assert.equal(client.listChanges, 0);
});

test("a line that is not JSON-RPC does not end the session, and the end of input does", async (t) => {
  const { world } = await setUp(t);
  const { child, output, done } = world.start(["connect"], { input: null });
  const params = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "raw", version: "1" },
  };
  child.stdin.write(
    `not json\n\n[]\n${JSON.stringify({ jsonrpc: "2.0", id: "x", method: "initialize", params })}\n`,
  );
  await until("it answers", () => output.stdout.includes("serverInfo") && output.stdout.endsWith("\n"));
  child.stdin.end();
  const { code, stdout } = await done;
  const messages = stdout.trim().split("\n").map(JSON.parse);
  assert.equal(code, 0);
  assert.equal(messages.find(({ id }) => id === "x").result.protocolVersion, "2025-06-18");
});
