// Plain servers for a probe to reach, or not.

import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";

/** Sends back what it gets. On loopback, unless `address` names a Unix socket's `path`. */
export async function startEcho(world, address = {}) {
  const echo = { accepted: 0, open: new Set() };
  const server = createServer((socket) => {
    echo.accepted += 1;
    echo.open.add(socket);
    socket.on("error", () => {}).on("close", () => echo.open.delete(socket));
    socket.pipe(socket);
  });
  if (address.path?.startsWith("/")) mkdirSync(dirname(address.path), { recursive: true });
  await once(server.listen(address.path ? address : { host: "127.0.0.1", port: 0, ...address }), "listening");
  echo.stop = () => {
    server.close();
    for (const socket of echo.open) socket.destroy();
  };
  world.defer(echo.stop);
  const { port } = server.address();
  /** `at` gives the probe's arguments, and `host` is the spelling of permissions and blocked lists. */
  return Object.assign(echo, {
    port,
    host: `127.0.0.1:${port}`,
    at: (host = "127.0.0.1") => ({ host, port }),
  });
}

export async function startUdpListener(world) {
  const messages = [];
  const socket = createSocket("udp4").on("message", (message) => messages.push(String(message)));
  await once(socket.bind(0, "127.0.0.1"), "listening");
  world.defer(() => socket.close());
  return { messages, port: socket.address().port };
}
