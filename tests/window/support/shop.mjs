// fixtures/shop.mjs, as a plugin and as a remote server.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import { startBus } from "../../support/keychain.mjs";
import { fixturePlugin } from "../../support/plugins.mjs";
import { createWorld } from "../../support/world.mjs";
import { answer } from "../fixtures/shop.mjs";

/** A world that is ready for a window, with the plugin `shop` installed. */
export async function worldWithShop(t) {
  const world = createWorld(t);
  await startBus(world);
  const server = readFileSync(new URL("../fixtures/shop.mjs", import.meta.url), "utf8");
  await world.install(
    fixturePlugin(world, { name: "shop", args: ["--stdio"], files: { "server.mjs": server } }),
  );
  return world;
}

/** Serves it over Streamable HTTP on loopback, and counts its `requests`. */
export async function startRemoteShop(world) {
  const shop = { requests: 0 };
  const server = http.createServer(async (request, response) => {
    shop.requests += 1;
    if (request.method !== "POST") return response.writeHead(405).end();
    const reply = answer(await text(request));
    response.writeHead(reply ? 200 : 202, { "content-type": "application/json" }).end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => server.close().closeAllConnections());
  return Object.assign(shop, { url: `http://127.0.0.1:${server.address().port}/mcp` });
}
