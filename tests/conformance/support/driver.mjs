// The client that the suite tests: Plugyard, with the scenario's server installed and the official SDK in front.
// Arguments: a socket's path, then the suite's command. Each scenario comes to that socket through ask-driver.mjs.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { startKeychain } from "../../support/keychain.mjs";
import { run } from "../../support/programs.mjs";
import { createWorld, textOf } from "../../support/world.mjs";
import { DRIVER_FINISHED, RUN_LIMIT_MS } from "./suite.mjs";

const PLUGIN = "x";
/** The suite's own constant. Nobody fetches it. */
const CLIENT_METADATA_URL = "https://conformance-test.local/client-metadata.json";
/** The scenarios in which the sign-in must fail. */
const REFUSED =
  /resource-mismatch|issuer-mismatch|iss-(supported-missing|wrong-issuer|unexpected|normalized)/;

async function call(client, name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, textOf(result));
}

async function callEveryTool(client) {
  for (const { name } of (await client.listTools()).tools) await call(client, name);
}

/** What a scenario wants done once its server is installed. The others want each listed tool called. */
const STEPS = {
  tools_call: (client) => call(client, "add_numbers", { a: 2, b: 3 }),
  "json-schema-ref-no-deref": (client) => client.listTools(),
  async "http-standard-headers"(client) {
    await callEveryTool(client);
    for (const { uri } of (await client.listResources()).resources) await client.readResource({ uri });
    for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt({ name });
  },
  async "http-custom-headers"(client, context) {
    for (const { name, arguments: args } of context.toolCalls) await call(client, name, args);
  },
  async "json-schema-2020-12-preservation"(client) {
    const { tools } = await client.listTools();
    const { inputSchema } = tools.find(({ name }) => name === "json_schema_2020_12_tool");
    await call(client, "json_schema_echo", { schema: inputSchema });
  },
};

/** The suite's providers approve at once, so following their redirect is all that a browser would do. */
async function signIn(world, { scenario, context }) {
  const flags = [
    ...(context.client_id ? ["--client-id", context.client_id, "--client-secret"] : []),
    ...(scenario === "auth/basic-cimd" ? ["--client-metadata-url", CLIENT_METADATA_URL] : []),
    ...(scenario.includes("client-credentials") ? ["--client-credentials"] : []),
  ];
  const input = context.client_secret ? `${context.client_secret}\n` : "";
  const login = world.start(["login", PLUGIN, "--no-browser", ...flags], { input });
  login.child.stdout.once("data", (line) => /^http/.test(line) && fetch(String(line).trim()));
  return login.done;
}

/** Signs in whenever Plugyard asks its user to, and more often than the suite lets it ask. */
async function useSignedIn(world, task) {
  const { scenario, revision } = task;
  const client = await connect(world, revision);
  for (let round = 0; round < 6; round += 1) {
    const [account] = await world.json(["accounts"]);
    const login = account.state === "signed-in" ? undefined : await signIn(world, task);
    if (REFUSED.test(scenario)) return assert.equal(login.code, 1);
    const { tools } = await client.listTools();
    const result = tools.length > 0 && (await client.callTool({ name: "test-tool", arguments: {} }));
    if (result && !result.isError) return;
    if ((await world.json(["accounts"]))[0].state === "signed-in") {
      return assert.equal(scenario, "auth/scope-retry-limit", login?.stderr);
    }
    assert.ok(login?.code !== 1 || /You are signed in/.test(login.stderr), login?.stderr);
  }
  assert.fail("It never stops asking for a sign-in.");
}

/** A client of the scenario's era, whose user accepts every form as it is shown. */
async function connect(world, revision) {
  const identity = { name: "conformance-driver", version: "1.0.0" };
  const capabilities = { elicitation: { form: { applyDefaults: true } } };
  const isModern = revision >= "2026-07-28";
  const client = isModern
    ? new ModernClient(identity, { capabilities, versionNegotiation: { mode: { pin: revision } } })
    : new Client(identity, { capabilities });
  const accept = () => ({ action: "accept", content: {} });
  client.setRequestHandler(isModern ? "elicitation/create" : ElicitRequestSchema, accept);
  const launch = { command: world.command[0], args: ["connect", "--plugin", PLUGIN], env: world.env };
  world.defer(() => client.close());
  await client.connect(isModern ? new ModernTransport(launch) : new StdioClientTransport(launch));
  return client;
}

async function drive(task) {
  const { url, scenario, revision, context } = task;
  const world = createWorld();
  try {
    const needsAccount = scenario.startsWith("auth/");
    if (needsAccount) await startKeychain(world);
    await world.install(url, ["--name", PLUGIN]);
    if (needsAccount) await useSignedIn(world, task);
    else await (STEPS[scenario] ?? callEveryTool)(await connect(world, revision), context);
    return DRIVER_FINISHED;
  } finally {
    await world.close();
  }
}

const [socket, program, ...args] = process.argv.slice(2);
// The suite starts all scenarios at once, so they queue here.
let queue = Promise.resolve();
const server = createServer((connection) => {
  const asked = once(createInterface({ input: connection }), "line");
  queue = queue.then(async () => {
    const [line] = await asked;
    connection.end(await drive(JSON.parse(line)).catch((error) => error.stack));
  });
});
await once(server.listen(socket), "listening");
// Its exit code says nothing: the suite fails whenever a scenario does, expected or not.
const { stdout, stderr } = await run(program, args, { timeout: RUN_LIMIT_MS });
console.log(stdout, stderr);
server.close();
