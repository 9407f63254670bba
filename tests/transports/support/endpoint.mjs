// The official SDK's clients on the HTTP endpoint, with the token as a header.

import {
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernTransport,
} from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { MODERN } from "../fixtures/echo.mjs";

const IDENTITY = { name: "plugyard-tests", version: "1.0.0" };

async function open(world, client, Transport, { url, token }) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  world.defer(() => client.close());
  await client.connect(new Transport(new URL(url), { requestInit }));
  return client;
}

/** `issued` is the reply of `plugyard http add`. */
export function connectOverHttp(world, issued) {
  return open(world, new Client(IDENTITY), StreamableHTTPClientTransport, issued);
}

export function connectModernOverHttp(world, issued) {
  const client = new ModernClient(IDENTITY, { versionNegotiation: { mode: { pin: MODERN } } });
  return open(world, client, ModernTransport, issued);
}
