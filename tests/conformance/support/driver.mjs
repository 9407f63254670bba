// The client that the suite tests: Plugyard, with the scenario's server installed and the official SDK in front.
// The suite gives the server's URL as the argument, and the rest in the environment.

import assert from "node:assert/strict";
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { startKeychain } from "../../support/keychain.mjs";
import { createWorld, textOf } from "../../support/world.mjs";
import { DRIVER_FINISHED } from "./suite.mjs";

const PLUGIN = "x";
/** The suite's own constant. Nobody fetches it. */
const CLIENT_METADATA_URL = "https://conformance-test.local/client-metadata.json";
/** The scenarios in which the sign-in must fail. */
const REFUSED =
  /resource-mismatch|issuer-mismatch|iss-(supported-missing|wrong-issuer|unexpected|normalized)/;
const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const revision = process.env.MCP_CONFORMANCE_PROTOCOL_VERSION;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");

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
  async "http-custom-headers"(client) {
    for (const { name, arguments: args } of context.toolCalls) await call(client, name, args);
  },
  async "json-schema-2020-12-preservation"(client) {
    const { tools } = await client.listTools();
    const { inputSchema } = tools.find(({ name }) => name === "json_schema_2020_12_tool");
    await call(client, "json_schema_echo", { schema: inputSchema });
  },
};

async function install(world) {
  await world.json(["install", url, "--name", PLUGIN, "--yes", "--allow-untrusted"]);
}

/** The suite's providers approve at once, so following their redirect is all that a browser would do. */
async function signIn(world) {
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
async function useSignedIn(world) {
  const client = await connect(world);
  for (let round = 0; round < 6; round += 1) {
    const [account] = await world.json(["accounts"]);
    const login = account.state === "signed-in" ? undefined : await signIn(world);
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
async function connect(world) {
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

const world = createWorld();
try {
  const needsAccount = scenario.startsWith("auth/");
  if (needsAccount) await startKeychain(world);
  await install(world);
  await (needsAccount ? useSignedIn(world) : (STEPS[scenario] ?? callEveryTool)(await connect(world)));
  console.log(DRIVER_FINISHED);
} finally {
  await world.close();
}
