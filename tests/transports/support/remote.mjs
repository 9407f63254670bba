// Remote plugins: the official SDKs' transports behind a loopback server that a test can watch and disturb.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { writeManifest } from "../../support/plugins.mjs";
import { echoServer, MODERN } from "../fixtures/echo.mjs";

/** Streamable HTTP with sessions. `lost` is the status for a session that it does not know. */
export function withSessions(makeServer, lost = 404) {
  const sessions = new Map();
  return async (request, response, message) => {
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) return response.writeHead(lost).end();
    if (id) return sessions.get(id).handleRequest(request, response, message);
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (opened) => sessions.set(opened, transport),
    });
    await makeServer().connect(transport);
    return transport.handleRequest(request, response, message);
  };
}

function stateless(makeServer) {
  return toNodeHandler(createMcpHandler(makeServer, { legacy: "reject" }));
}

/** The HTTP+SSE transport of 2024-11-05. */
export function oldSse(makeServer) {
  const sessions = new Map();
  return (request, response, message) => {
    if (request.method === "GET") {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      return makeServer().connect(transport);
    }
    const transport = sessions.get(new URL(request.url, "http://127.0.0.1").searchParams.get("sessionId"));
    return transport
      ? transport.handlePostMessage(request, response, message)
      : response.writeHead(404).end();
  };
}

/**
 * `makeHandler` is called at each start, so a restart forgets every session. `requests` records all that
 * arrives. While `disturb` is set it sees each request first, and returns true if it has dealt with it.
 */
export async function startRemote(world, makeHandler) {
  let handler;
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    const message = body ? JSON.parse(body) : undefined;
    const seen = { method: request.method, url: request.url, headers: request.headers, message, response };
    remote.requests.push(seen);
    if (!remote.disturb?.(seen)) await handler(request, response, message);
  });
  const remote = {
    port: 0,
    requests: [],
    disturb: null,
    received: (method) => remote.requests.filter(({ message }) => message?.method === method),
    async start() {
      handler = makeHandler();
      await once(server.listen(remote.port, "127.0.0.1"), "listening");
      remote.port = server.address().port;
      remote.url = `http://127.0.0.1:${remote.port}/mcp`;
    },
    async stop() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, "close");
    },
    /** As behind a proxy that keeps its connections. */
    forgetSessions() {
      handler = makeHandler();
    },
  };
  await remote.start();
  world.defer(remote.stop);
  return remote;
}

export const KINDS = {
  legacy: { transport: "http", revision: "2025-11-25", serve: withSessions },
  modern: { transport: "http", revision: MODERN, serve: stateless },
  sse: { transport: "sse", revision: "2024-11-05", serve: oldSse },
};

/** An echo server of one of `KINDS`, whose `calls` are the messages that it has acted on. */
export async function startEcho(world, { transport, revision, serve }) {
  const calls = [];
  const remote = await startRemote(world, () => serve(() => echoServer(revision, calls)));
  return Object.assign(remote, { calls, transport });
}

/** Other keys go into the manifest. */
export function remoteManifest(world, name, { transport, url }, { headers, ...manifest } = {}) {
  return writeManifest(world, { name, server: { transport, url, ...(headers && { headers }) }, ...manifest });
}

export function isCall({ message }) {
  return message?.method === "tools/call";
}

export function openEventStream(response) {
  return response.writeHead(200, { "content-type": "text/event-stream" });
}

export function refuse({ message, response }, status, error) {
  const answer = { jsonrpc: "2.0", id: message?.id ?? null, error };
  return response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
}
