// An HTTP proxy that lets `adopt` reach the package registries, and nothing else, from a network that has
// only loopback. It learns which hosts those are from the survey's own downloads, which run no server's code.

import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { dirname, join } from "node:path";
import { surveyFolder } from "./paths.mjs";

const KNOWN = join(surveyFolder, "registries.json");
const knownHosts = () => new Set(existsSync(KNOWN) ? JSON.parse(readFileSync(KNOWN, "utf8")) : []);

export function proxyVariables(port) {
  const url = `http://127.0.0.1:${port}`;
  return { HTTPS_PROXY: url, https_proxy: url };
}

/** Dials `host:port`, through the user's own proxy if there is one. Either way, the client gets its answer. */
function tunnel(target, client) {
  const theirs = process.env.https_proxy ?? process.env.HTTPS_PROXY;
  const { hostname, port, username, password } = new URL(theirs || `http://${target}`);
  const upstream = connect(Number(port || 80), hostname, () => {
    const login = username && btoa(decodeURIComponent(`${username}:${password}`));
    const header = login ? `Proxy-Authorization: Basic ${login}\r\n` : "";
    if (theirs) upstream.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n${header}\r\n`);
    else client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(upstream).pipe(client);
  });
  upstream.on("error", () => client.destroy());
  client.on("close", () => upstream.destroy());
}

/** Makes the TCP server `listener` a proxy to the hosts that `allows`. Returns the function that ends it. */
function serve(listener, allows) {
  const sockets = new Set();
  const proxy = createServer((_, response) => response.writeHead(403).end());
  proxy.on("connect", ({ url }, socket) => {
    if (allows(url)) tunnel(url, socket);
    else socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  listener.on("connection", (socket) => {
    sockets.add(socket.on("error", () => {}));
    proxy.emit("connection", socket);
  });
  return () => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  };
}

/** Runs `download(variables)`, and remembers each host that it reaches through those proxy variables. */
export async function learningRegistries(download) {
  const hosts = knownHosts();
  const listener = createTcpServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const close = serve(listener, (host) => hosts.add(host));
  try {
    return await download(proxyVariables(listener.address().port));
  } finally {
    close();
    mkdirSync(dirname(KNOWN), { recursive: true });
    writeFileSync(KNOWN, JSON.stringify([...new Set([...knownHosts(), ...hosts])]));
  }
}

/** `listener` may belong to another network namespace. Returns the function that ends the proxy. */
export function relayToRegistries(listener) {
  const hosts = knownHosts();
  return serve(listener, (host) => hosts.has(host));
}
