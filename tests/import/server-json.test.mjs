// The registry's server.json: each schema date, each kind of package, and the choice between them.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { readFixture, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { zip } from "../support/plugins.mjs";
import { freePort } from "../support/ports.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { startSecureSite } from "../support/site.mjs";
import { createWorld, textOf, warningCodes } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import { bundleFiles } from "./support/bundles.mjs";
import {
  assertEchoes,
  launchOf,
  names,
  onlyPlugin,
  reviewOffline,
  settingsOf,
  writeSource,
} from "./support/sources.mjs";

const schema = (date) => `https://schemas.example.test/schemas/${date}/server.schema.json`;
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
const positional = (value, rest) => ({ type: "positional", value, ...rest });
const row = (server, official) => ({
  server,
  _meta: { "io.modelcontextprotocol.registry/official": { status: "active", isLatest: true, ...official } },
});

function setUp(t, options) {
  const world = createWorld(t, options);
  world.hidePrograms(/^(docker|podman|dnx)$/);
  const write = (rest) => writeSource(world, server(rest));
  const plan = async (rest, args) => onlyPlugin(await reviewOffline(world, write(rest), args));
  return { world, write, plan };
}

test("every schema date gives the same plugin, bare or as a row", async (t) => {
  const { world } = setUp(t);
  const camel = npm({
    packageArguments: [named("--units", { default: "metric" })],
    environmentVariables: [{ name: "PHRASE", isRequired: true, isSecret: true }],
  });
  const snake = {
    registry_type: "npm",
    identifier: "weather",
    version: "1.2.3",
    package_arguments: camel.packageArguments,
    environment_variables: [{ name: "PHRASE", is_required: true, is_secret: true }],
  };
  const dated = ["2025-09-16", "2025-09-22", "2025-09-29", "2025-10-11", "2025-10-17", "2025-12-11"];
  const files = {
    "2025-07-09": server({ $schema: schema("2025-07-09"), status: "active", packages: [snake] }),
    ...Object.fromEntries(dated.map((date) => [date, server({ $schema: schema(date), packages: [camel] })])),
    "no schema": server({ packages: [camel] }),
    "a row": row(server({ packages: [camel] })),
    "a page": { servers: [row(server({ packages: [camel] }))], metadata: { count: 1 } },
  };
  for (const [label, file] of Object.entries(files)) {
    const plan = onlyPlugin(await reviewOffline(world, writeSource(world, file)));
    assert.deepEqual(
      [plan.name, plan.version, plan.auto_start, launchOf(plan), settingsOf(plan)],
      [
        "weather",
        "1.2.0",
        false,
        "npx weather@1.2.3 --units metric",
        { UNITS: "optional", PHRASE: "required secret" },
      ],
      label,
    );
  }
});

test("a package becomes its command", async (t) => {
  const { plan } = setUp(t);
  const withArguments = (...packageArguments) => npm({ packageArguments });
  const optionalToken = named("-e", { value: "TOKEN={token}", variables: { token: { isSecret: true } } });
  const cases = [
    ["npx weather", stdio("npm", "weather")],
    [
      "uvx weather==1.2.3 serve",
      stdio("pypi", "weather", { version: "1.2.3", packageArguments: [positional("serve")] }),
    ],
    [
      "npx weather@1.2.3 --city <CITY>",
      withArguments(named("--city", { isRequired: true, format: "string" })),
    ],
    [
      "npx weather@1.2.3 a b",
      withArguments({ type: "positional", valueHint: "x", isRepeated: true }),
      "X=a",
      "X=b",
    ],
    [
      "npx weather@1.2.3 at-north",
      withArguments(positional("at-{zone}", { variables: { zone: { default: "north" } } })),
    ],
    ["npx weather@1.2.3 --debug", withArguments(named("--debug", { format: "boolean" })), "DEBUG=true"],
    [
      "npx weather@1.2.3",
      withArguments(named("--debug", { format: "boolean" }), named("--log", { format: "filepath" })),
    ],
    ["npx weather@1.2.3", withArguments(named("--read-write", { isRequired: false }), named("--init-sql"))],
    [
      "dnx Weather.Tool@1.2.3 --yes -- start",
      stdio("nuget", "Weather.Tool", { version: "1.2.3", packageArguments: [positional("start")] }),
    ],
    ["docker run -i --rm example/weather:1.2.3", stdio("oci", "example/weather", { version: "1.2.3" })],
    [
      "docker run -i --rm -e CITY images.example.test/weather:2",
      stdio("oci", "images.example.test/weather:2", { environmentVariables: [{ name: "CITY" }] }),
    ],
    [
      "docker run -i --rm -e TOKEN weather:2",
      stdio("oci", "weather:2", { runtimeArguments: [optionalToken] }),
    ],
  ];
  for (const [expected, item, ...values] of cases) {
    await t.test(expected, async () => {
      const planned = await plan(
        { packages: [item] },
        values.flatMap((value) => ["--set", value]),
      );
      assert.equal(launchOf(planned), expected);
      assert.equal(planned.mode, item.registryType === "oci" ? "container" : "confined");
    });
  }
});

test("real servers from npm and PyPI install at the listed version", async (t) => {
  const { world, write } = setUp(t, { uv: true });
  const notes = writeFiles(world.folder("notes"), { "todo.txt": "water the plants" });
  const folder = { type: "positional", valueHint: "folder", format: "filepath", isRequired: true };
  const files = stdio("npm", "@modelcontextprotocol/server-filesystem", {
    version: "2026.8.31",
    packageArguments: [folder],
  });
  const time = stdio("pypi", "mcp-server-time", {
    version: "2026.10.19",
    packageArguments: [named("--local-timezone", { default: "Asia/Tokyo" })],
  });
  await world.install(write({ packages: [files] }), ["--name", "files", "--set", `FOLDER=${notes}`]);
  await world.install(write({ packages: [time] }), ["--name", "time"]);

  assert.equal(
    textOf(await world.call("files", "read_text_file", { path: join(notes, "todo.txt") })),
    "water the plants",
  );
  assert.match(textOf(await world.call("time", "get_current_time", { timezone: "Asia/Tokyo" })), /\+09:00/);
  for (const [name, { version }] of Object.entries({ files, time })) {
    const { code, mode } = await world.json(["show", name]);
    assert.deepEqual([code.version, mode], [version, "confined"]);
  }
});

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
  for (const [way, start] of Object.entries({
    sse: "sse ",
    npm: "npx ",
    pypi: "uvx ",
    oci: "docker ",
    nuget: "dnx ",
  })) {
    const chosen = await plan(all, ["--way", way]);
    assert.deepEqual([chosen.way, launchOf(chosen).startsWith(start)], [way, true]);
  }
  assert.match(
    (await world.fails("usage", ["review", "--offline", write(all), "--way", "mcpb"])).text,
    /pypi/,
  );
});

test("a way that cannot run here gives way to the next, unless it was asked for", async (t) => {
  const { world, write } = setUp(t, { uv: true });
  await startNpmRegistry(world);
  (await startPythonIndex(world)).publish({ name: "weather" });
  const listening = npm({ transport: { type: "streamable-http", url: "http://localhost:3000/mcp" } });
  const source = write({ packages: [listening, npm(), stdio("cargo", "weather"), stdio("pypi", "weather")] });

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
  (await startNpmRegistry(world)).publish({ name: "weather", version: "1.2.3", files });
  const transport = { type: "streamable-http", url: "http://127.0.0.1:{port}/mcp" };
  const listening = npm({ transport, packageArguments: [named("--port", { default: "8089" })] });
  assert.equal(onlyPlugin(await reviewOffline(world, write({ packages: [listening, npm()] }))).way, "npm");

  const port = await freePort();
  await world.install(write({ packages: [listening] }), ["--set", `PORT=${port}`]);
  assert.equal(textOf(await world.call("weather", "port")), String(port));

  const elsewhere = npm({ transport: { ...transport, url: "https://weather.example.test/mcp" } });
  const { skipped } = await reviewOffline(world, write({ packages: [elsewhere] }));
  assert.match(skipped[0].reason, /localhost:PORT/);
});

test("of a page, deleted, older and broken rows are skipped, and a deprecated one warns", async (t) => {
  const { world } = setUp(t);
  const listed = (name, rest) => server({ name: `test.example/${name}`, packages: [npm()], ...rest });
  const servers = [
    row(listed("spam"), { status: "deleted" }),
    listed("old-spam", { status: "deleted" }),
    row(listed("twice", { version: "1.0.0" }), { isLatest: false }),
    row(listed("empty", { packages: [] })),
    7,
    row(listed("twice", { version: "2.0.0" })),
    row(listed("aging"), { status: "deprecated" }),
  ];
  const source = writeSource(world, { servers });
  const { plugins, skipped } = await reviewOffline(world, source);
  assert.deepEqual(names(plugins), ["twice", "aging"]);
  assert.equal(plugins[0].version, "2.0.0");
  assert.deepEqual(
    plugins.map((plan) => warningCodes(plan).includes("deprecated")),
    [false, true],
  );
  const reasons = [/deleted/, /deleted/, /1\.0\.0 is not the latest/, /neither a package/, /not a server/];
  assert.equal(skipped.length, reasons.length);
  for (const [index, reason] of reasons.entries()) assert.match(skipped[index].reason, reason);

  const error = await world.installFails(["unsupported", "invalid-manifest"], source, [
    "--only",
    "test.example/spam",
  ]);
  assert.match(error.text, /deleted/);
});
