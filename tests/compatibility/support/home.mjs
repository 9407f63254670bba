// What the recorder of a home and the tests that open it agree on.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { startNpmRegistry } from "../../support/npm-registry.mjs";
import { KINDS, startEcho } from "../../transports/support/remote.mjs";
import { restoreRecording } from "./recording.mjs";
import { PASSPHRASE } from "./vault.mjs";

export const HOMES = fileURLToPath(new URL("../homes", import.meta.url));
export const SECRET = "a made-up secret";

/** A loopback server that gives `answer` to anything, and keeps the `bodies` that it was sent. */
export async function startListener(world, answer = {}) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(await text(request));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => server.close().closeAllConnections());
  return { bodies, port: server.address().port };
}

/** `servers` are those whose addresses the home holds. */
export function placesOf(world, servers) {
  const node = realpathSync(process.execPath);
  const addresses = Object.entries(servers).map(([name, { port }]) => [
    name.toUpperCase(),
    `127.0.0.1:${port}`,
  ]);
  return {
    PATH: world.env.PATH,
    PLUGYARD: realpathSync(world.command[0]),
    NODE: node,
    // In quotes, since it is often `/usr`.
    NODE_PREFIX: JSON.stringify(dirname(dirname(node))),
    ROOT: world.root,
    // What ties an account's tokens to its server's address.
    AUDIENCE: createHash("sha256")
      .update(JSON.stringify([null, servers.remote.url]))
      .digest("hex"),
    ...Object.fromEntries(addresses),
  };
}

/** Makes `world` the recorded home `name`, with a new server at each address that it knows. */
export async function restoreHome(world, name) {
  const npm = await startNpmRegistry(world);
  const renewal = { token_type: "Bearer", access_token: "renewed", expires_in: 3600 };
  const servers = {
    remote: await startEcho(world, KINDS.modern),
    provider: await startListener(world, renewal),
    granted: await startListener(world),
    asked: await startListener(world),
    never: await startListener(world),
  };
  servers.remote.disturb = ({ headers, response }) =>
    headers.authorization !== "Bearer renewed" && response.writeHead(401).end();
  return {
    servers,
    npm,
    facts: await restoreRecording(join(HOMES, name), world.root, placesOf(world, servers)),
  };
}

export function unlock(world) {
  return world.json(["unlock"], { input: `${PASSPHRASE}\n` });
}
