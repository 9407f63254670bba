// A user of the installed package, and the root who installs it.

import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { stdoutOf } from "../../support/programs.mjs";
import { createWorld } from "../../support/world.mjs";

export const COMMAND = "/usr/bin/plugyard";

export function dpkg(...args) {
  return stdoutOf("unshare", ["--map-root-user", "dpkg", ...args]);
}

/** A world with the installed command, and its state in the default place. */
export function createUser(t) {
  const world = createWorld(t, { state: "home/.local/share/plugyard" });
  delete world.env.PLUGYARD_HOME;
  return Object.assign(world, { command: [COMMAND] });
}

/** The official SDK's client, which passes on little more than HOME and PATH. */
export async function connectClient(world) {
  const client = new Client({ name: "plugyard-tests", version: "1.0.0" });
  world.defer(() => client.close());
  const env = { HOME: world.home, PATH: world.env.PATH };
  await client.connect(new StdioClientTransport({ command: COMMAND, args: ["connect"], env }));
  return client;
}

export const dataFolder = (world) => join(world.home, ".local/share");
