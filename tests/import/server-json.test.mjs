// The registry's server.json: each kind of package and remote installs, and a choice between them is followed.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { readFixture } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { zip } from "../support/plugins.mjs";
import { freePort } from "../support/ports.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { startSecureSite } from "../support/site.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import { bundleFiles } from "./support/bundles.mjs";
import { assertEchoes, launchOf, onlyPlugin, reviewOffline, writeSource } from "./support/sources.mjs";

const server = (rest) => ({
  name: "test.example/weather",
  description: "Weather",
  version: "1.2.0",
  ...rest,
});
const stdio = (registryType, identifier, rest) => ({
  registryType,
  identifier,
  transport: { type: "stdio" },
  ...rest,
});
const npm = (rest) => stdio("npm", "weather", { version: "1.2.3", ...rest });
const named = (name, rest) => ({ type: "named", name, ...rest });

function setUp(t, options) {
  const world = createWorld(t, options);
  world.hidePrograms(/^(docker|podman|dnx)$/);
  const write = (rest) => writeSource(world, server(rest));
  const plan = async (rest, args) => onlyPlugin(await reviewOffline(world, write(rest), args));
  return { world, write, plan };
}

test("a bundle is downloaded, and held to its hash", async (t) => {
  const { world, write } = setUp(t);
  const site = await startSecureSite(world);
  world.env.SSL_CERT_FILE = site.authority;
  const body = zip(bundleFiles(world, { args: ["--label=listed"] }));
  site.pages.set("/weather.mcpb", { body });
  const listing = (fileSha256) =>
    write({ packages: [stdio("mcpb", `${site.url}/weather.mcpb`, { fileSha256 })] });
  const source = listing(createHash("sha256").update(body).digest("hex"));

  assert.match((await reviewOffline(world, source)).skipped[0].reason, /offline/);
  assert.match((await world.json(["review", listing(undefined)])).skipped[0].reason, /fileSha256/);
  assert.deepEqual(site.requests, []);
  const refusal = ["invalid-package", "bad-signature"];
  assert.match((await world.installFails(refusal, listing("0".repeat(64)))).text, /sha-?256|hash/i);

  const { digest } = await world.review(source);
  site.pages.set("/weather.mcpb", { body: zip(bundleFiles(world, { args: ["--label=swapped"] })) });
  await world.fails([...refusal, "source-changed"], ["install", source, "--approve", digest]);
  await assertNothingInstalled(world);

  site.pages.set("/weather.mcpb", { body });
  await world.json(["install", source, "--approve", digest]);
  assert.equal((await world.report("weather")).label, "listed");
});

test("a remote gets its variables and headers", async (t) => {
  const { world, write } = setUp(t);
  await startKeychain(world);
  for (const [type, kind] of [
    ["streamable-http", KINDS.modern],
    ["sse", KINDS.sse],
  ]) {
    const remote = await startEcho(world, kind);
    const source = write({
      remotes: [
        {
          type,
          url: `${remote.url}?tenant={tenant}`,
          variables: { tenant: { isRequired: true } },
          headers: [
            {
              name: "Authorization",
              value: "Bearer {phrase}",
              variables: { phrase: { isRequired: true, isSecret: true } },
            },
            { name: "X-Region", default: "north", choices: ["north", "south"] },
            { name: "X-Fixed", value: "yes" },
            { name: "X-Optional" },
          ],
        },
      ],
    });
    const settings = ["--name", type, "--set", "tenant=acme", "--secret", "phrase"];
    await world.install(source, settings, { input: "sesame\n" });
    await assertEchoes(world, type);
    const [{ url, headers }] = remote.requests;
    assert.deepEqual(
      [url, headers.authorization, headers["x-region"], headers["x-fixed"], headers["x-optional"]],
      ["/mcp?tenant=acme", "Bearer sesame", "north", "yes", undefined],
    );
  }
});

test("the safest way is chosen, and --way takes another", async (t) => {
  const { world, write, plan } = setUp(t, { uv: true });
  const url = "https://weather.example.test/mcp";
  const all = {
    packages: [stdio("nuget", "Weather"), stdio("oci", "weather:1"), stdio("pypi", "weather"), npm()],
    remotes: [
      { type: "sse", url },
      { type: "streamable-http", url },
    ],
  };
  const safest = await plan(all);
  assert.deepEqual(
    safest.ways.map((way) => way.id),
    ["remote", "sse", "npm", "pypi", "oci", "nuget"],
  );
  assert.deepEqual([safest.way, launchOf(safest)], ["remote", `http ${url}`]);
  const chosen = await plan(all, ["--way", "oci"]);
  assert.deepEqual(
    [chosen.way, chosen.mode, launchOf(chosen)],
    ["oci", "container", "docker run -i --rm weather:1"],
  );
  assert.match(
    (await world.fails("usage", ["review", "--offline", write(all), "--way", "mcpb"])).text,
    /pypi/,
  );
});

test("a way that cannot run here gives way to the next, unless it was asked for", async (t) => {
  const { world, write } = setUp(t, { uv: true });
  await startNpmRegistry(world);
  const index = await startPythonIndex(world);
  for (const version of ["1.0.0", "1.1.0"]) index.publish({ name: "weather", version });
  const source = write({
    packages: [npm(), stdio("cargo", "weather"), stdio("pypi", "weather", { version: "1.0.0" })],
  });

  await world.installFails("package-not-found", source, ["--way", "npm"]);
  const { way, warnings, digest } = await world.review(source);
  assert.equal(way, "pypi");
  assert.match(warnings.join(), /cargo/);
  await world.json(["install", source, "--approve", digest]);
  assert.equal((await world.report("weather")).label, "1.0.0");

  for (const [kind, program] of [
    ["oci", /docker/],
    ["nuget", /dnx/],
  ]) {
    const error = await world.installFails("runtime-missing", write({ packages: [stdio(kind, "weather")] }));
    assert.match(error.text, program);
  }
});

test("a package that serves HTTP on a local port is started, and reached at the port that it is given", async (t) => {
  const { world, write } = setUp(t);
  const files = { "server.mjs": `#!/usr/bin/env node\n${readFixture("http-server.mjs")}` };
  const registry = await startNpmRegistry(world);
  for (const version of ["1.2.3", "1.3.0"]) registry.publish({ name: "weather", version, files });
  const transport = { type: "streamable-http", url: "http://127.0.0.1:{port}/mcp" };
  const listening = npm({ transport, packageArguments: [named("--port", { default: "8089" })] });
  const port = await freePort();
  await world.install(write({ packages: [listening] }), ["--set", `PORT=${port}`]);
  assert.equal(textOf(await world.call("weather", "port")), String(port));
  const { code, mode } = await world.json(["show", "weather"]);
  assert.deepEqual([code.version, mode], ["1.2.3", "confined"]);
});

test("a row that the registry has deleted is not installed, even by name", async (t) => {
  const { world } = setUp(t);
  const servers = [server({ packages: [npm()] }), server({ name: "test.example/spam", status: "deleted" })];
  const only = ["--only", "test.example/spam"];
  const error = await world.installFails(
    ["unsupported", "invalid-manifest"],
    writeSource(world, { servers }),
    only,
  );
  assert.match(error.text, /deleted/);
});
