// A loopback port that a plugin listens on is forwarded, if it is granted.

import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { test } from "node:test";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { installProbe } from "./support/probe.mjs";

async function echo(port) {
  const socket = net.connect({ host: "127.0.0.1", port });
  try {
    socket.write("hello");
    return String((await once(socket, "data"))[0]);
  } catch (error) {
    return error.code;
  } finally {
    socket.destroy();
  }
}

/** Below the range that the system picks from, as a server's own fixed port is. */
async function takePort() {
  for (;;) {
    const server = net.createServer().listen(20_000 + Math.floor(Math.random() * 10_000), "127.0.0.1");
    if (await once(server, "listening").catch(() => null)) return { server, port: server.address().port };
  }
}

test("a granted port is reachable while the plugin listens, and a taken one is taken for it too", async (t) => {
  const world = createWorld(t);
  const { server, port } = await takePort();
  t.after(() => server.close());
  const probe = await installProbe(world, { permissions: [{ listen: port }] });

  await probe.cannot("listen", { port }, /EADDRINUSE/);
  await once(server.close(), "close");
  await probe.can("listen", { port });
  assert.deepEqual(await Promise.all([port, port, port].map(echo)), ["hello", "hello", "hello"]);
  await world.json(["stop", "probe"]);
  await until("the port is free", async () => (await echo(port)) === "ECONNREFUSED");
});

test("any other port is a question", async (t) => {
  const world = createWorld(t);
  const { server, port } = await takePort();
  await once(server.close(), "close");
  const probe = await installProbe(world);

  assert.doesNotMatch(textOf(await world.call("probe", "listen")), /Plugyard/, "a port for its own use");
  const said = textOf(await world.call("probe", "listen", { port }));
  assert.match(said, new RegExp(`Plugyard blocked \`probe\` from accepting connections on port ${port}\\.`));
  assert.equal(await echo(port), "ECONNREFUSED");

  await world.json(["blocked", "probe", "--always", String(port)]);
  await probe.can("listen", { port });
  assert.equal(await echo(port), "hello");
  await world.json(["allow", "probe", "listen", "*"]);
  assert.equal(await echo(await probe.can("listen")), "hello");
});
