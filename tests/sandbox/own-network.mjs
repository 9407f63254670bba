// Public names and the usual ports. other-systems.test.mjs runs this where there is only loopback, so that
// no lookup leaves the computer and ports 80 and 443 are free.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { test } from "node:test";
import { packageManifest } from "../support/plugins.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { createWorld } from "../support/world.mjs";
import { installConfined } from "./support/confined.mjs";
import { installProbe, readSandboxFixture } from "./support/probe.mjs";
import { startEcho } from "./support/servers.mjs";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "this needs a network namespace of its own");

/** A proxy that dials nothing: each tunnel ends in an echo, but for `refused.test`. */
async function startProxy(world) {
  const tunnels = [];
  const server = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push({ to: url, authorization: headers["proxy-authorization"] });
    socket.on("error", () => {});
    world.defer(() => socket.destroy());
    if (url.startsWith("refused.test:")) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.defer(() => server.close());
  return { tunnels, port: server.address().port };
}

test("behind the user's proxy", async (t) => {
  const world = createWorld(t);
  const [proxy, local] = [await startProxy(world), await startEcho(world)];
  const url = `http://tester:proxy-password@127.0.0.1:${proxy.port}`;
  Object.assign(world.env, {
    HTTPS_PROXY: url,
    HTTP_PROXY: url,
    no_proxy: "direct.test",
    NO_PROXY: "direct.test",
  });
  const hosts = ["api.test", "*.wild.test", "db.test:5432", "refused.test", "direct.test", local.host];
  const probe = await installProbe(world, { permissions: hosts.map((network) => ({ network })) });
  const tunnelsSince = () => proxy.tunnels.splice(0).map(({ to }) => to);
  t.beforeEach(() => void tunnelsSince());

  await t.test("a granted name goes through it, with credentials that the plugin never sees", async () => {
    assert.equal(await probe.can("tcp", { host: "api.test", port: 443 }), "hello");
    const authorization = `Basic ${btoa("tester:proxy-password")}`;
    assert.deepEqual(proxy.tunnels, [{ to: "api.test:443", authorization }]);
    assert.doesNotMatch(JSON.stringify(await probe.can("self")), /proxy-password/);
  });

  await t.test("no port means 443 and 80, and a wildcard means the names below it", async () => {
    const granted = ["api.test:80", "a.wild.test:443", "a.b.wild.test:80", "db.test:5432"];
    const others = ["api.test:8443", "db.test:443", "a.api.test:443", "wild.test:443", "notwild.test:443"];
    const at = (text) => ({ host: text.split(":")[0], port: Number(text.split(":")[1]) });
    for (const text of granted) await probe.can("tcp", at(text));
    for (const text of others) await probe.cannot("tcp", at(text), /blocked/);
    assert.deepEqual(tunnelsSince(), granted);
    const listed = (await world.json(["blocked"])).map(({ host }) => host).sort();
    assert.deepEqual(listed, ["a.api.test", "api.test:8443", "db.test", "notwild.test", "wild.test"]);
  });

  await t.test("a private host and one in no_proxy are dialled directly", async () => {
    assert.equal(await probe.can("tcp", local.at()), "hello");
    assert.doesNotMatch(await probe.cannot("tcp", { host: "direct.test", port: 443 }), /blocked/);
    assert.deepEqual(tunnelsSince(), []);
  });

  await t.test("the proxy's refusal is logged as such", async () => {
    assert.doesNotMatch(await probe.cannot("tcp", { host: "refused.test", port: 443 }), /blocked/);
    const { stdout } = await world.run(["logs", "probe"]);
    assert.match(stdout, /refused\.test:443 is allowed.*403/);
    assert.doesNotMatch(stdout, /proxy-password/);
  });

  await t.test("`*` is any public host and port, and not the proxy itself", async () => {
    await world.json(["allow", "probe", "network", "*"]);
    await probe.can("tcp", { host: "any.test", port: 7000 });
    await probe.cannot("tcp", { host: "127.0.0.1", port: proxy.port }, /blocked/);
    assert.deepEqual(tunnelsSince(), ["any.test:7000"]);
  });
});

test("localhost without a port opens 443 and 80 alone", async (t) => {
  const world = createWorld(t);
  const [plain, secure, other] = await Promise.all([80, 443, 8080].map((port) => startEcho(world, { port })));
  const probe = await installProbe(world, { permissions: [{ network: "localhost" }] });
  for (const server of [plain, secure]) assert.equal(await probe.can("tcp", server.at()), "hello");
  await probe.cannot("tcp", other.at(), /blocked/);
  assert.equal(other.accepted, 0);
});

for (const hasCredentials of [false, true]) {
  test(`a source build ${hasCredentials ? "with" : "without"} registry credentials`, async (t) => {
    const world = createWorld(t, { uv: true });
    const [proxy, index] = [await startProxy(world), await startPythonIndex(world)];
    const url = `http://127.0.0.1:${proxy.port}`;
    Object.assign(world.env, { http_proxy: url, https_proxy: url, no_proxy: "127.0.0.1" });
    if (hasCredentials) world.env.UV_DEFAULT_INDEX = `http://tester:made-up@${index.host}/simple/`;
    const targets = { read: "/none", write: "/none", fetch: "http://refused.test/" };
    index.publish({
      backend: `TARGETS = ${JSON.stringify(targets)}\n${readSandboxFixture("prying_backend.py")}`,
    });
    await installConfined(world, packageManifest(world, "uvx"), ["--allow-build"]);
    assert.equal(
      proxy.tunnels.some(({ to }) => to === "refused.test:80"),
      !hasCredentials,
    );
  });
}
