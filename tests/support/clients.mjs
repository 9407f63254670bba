// The official SDK's clients, launching `plugyard connect` as an AI client does.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { cliBinary } from "../../scripts/lib/paths.mjs";

const IDENTITY = { name: "plugyard-tests", version: "1.0.0" };

/** Goes through `env -i`, as the SDK would add the real user's HOME and PATH. */
function launch(world, { args = [], env = world.env, cwd = world.work, program = cliBinary }) {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return {
    command: "env",
    args: ["-i", ...variables, program, "--home", world.state, "connect", ...args],
    cwd,
  };
}

/**
 * A client of the `initialize` era, whose `listChanges` counts notices.
 * Options: `args`, `cwd`, `program`, `capabilities`, and `env`, which is all of its environment.
 */
export async function connect(world, options = {}) {
  const client = Object.assign(new Client(IDENTITY, { capabilities: options.capabilities }), {
    listChanges: 0,
  });
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    client.listChanges += 1;
  });
  world.defer(() => client.close());
  await client.connect(new StdioClientTransport(launch(world, options)));
  return client;
}

/** A client that speaks revision 2026-07-28 and no other. */
export async function connectModern(world, options = {}) {
  // Loaded late, since few tests need it.
  const { Client: ModernClient } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport: ModernTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new ModernClient(IDENTITY, {
    capabilities: options.capabilities,
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  });
  world.defer(() => client.close());
  await client.connect(new ModernTransport(launch(world, options)));
  return client;
}

export async function toolNames(client) {
  return (await client.listTools()).tools.map((tool) => tool.name);
}
