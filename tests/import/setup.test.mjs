// `export` on one computer, and `apply` on another with a different home folder.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect, toolNames } from "../support/clients.mjs";
import { cacheSettings } from "../support/environment.mjs";
import { filesHolding } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled, installedFiles } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { fixturePlugin, TOKEN_SETTING, variable } from "../support/plugins.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { createPublisher } from "../support/signing.mjs";
import { APPROVE_UNTRUSTED, createWorld, FULL_ACCESS } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import { createCertificate, packBundle, signBundle } from "./support/bundles.mjs";
import {
  assertEchoes,
  localEntry,
  markerOf,
  names,
  onlyPlugin,
  writeConfig,
  writeSource,
} from "./support/sources.mjs";

const KEY = "sesame482913";

async function exportFrom(world) {
  const file = join(world.folder("exported"), "setup.json");
  await world.json(["export", file]);
  return file;
}

/** The fixture, with its marker in a form that `export` does not take for a key. */
function ownPlugin(world, { server, ...options } = {}) {
  const args = [`${variable("PLUGIN_ROOT")}/server.mjs`, markerOf(world)];
  return fixturePlugin(world, { server: { args, ...server }, ...options });
}

const apply = (world, file, args = [], options) =>
  world.json(["apply", file, ...APPROVE_UNTRUSTED, ...args], options);

/** Another computer, which shares only the registries of `first`. */
function secondWorld(t, first, options) {
  const world = createWorld(t, options);
  const isRegistry = ([name]) => /^(npm_config|PIP|UV)_/i.test(name);
  const [own, shared] = [world, first].map(({ env }) => Object.entries(env));
  const env = [...own.filter((entry) => !isRegistry(entry)), ...shared.filter(isRegistry)];
  world.env = { ...Object.fromEntries(env), ...cacheSettings(join(world.root, "cache")) };
  return world;
}

test("packages arrive at the same versions, though newer ones have come out", async (t) => {
  const first = createWorld(t, { uv: true });
  const [registry, index] = [await startNpmRegistry(first), await startPythonIndex(first)];
  const publish = (version) => {
    registry.publish({ name: "helper", version, files: { [`helper-${version}.txt`]: "" } });
    registry.publish({ version, dependencies: { helper: "^1.0.0" } });
    index.publish({ name: "helper", version });
    index.publish({ version, headers: ["Requires-Dist: helper"] });
  };
  publish("1.0.0");
  const entry = (command) => ({ command, args: ["fixture-server", markerOf(first)] });
  await first.install(writeConfig(first, { node: entry("npx"), python: entry("uvx") }));
  const file = await exportFrom(first);
  publish("1.1.0");

  const second = secondWorld(t, first, { uv: true });
  await apply(second, file);
  for (const name of ["node", "python"]) {
    const [before, after] = await Promise.all([first, second].map((world) => world.json(["show", name])));
    assert.deepEqual(
      [after.state, after.code.version, after.code.lock_sha256],
      ["ready", "1.0.0", before.code.lock_sha256],
    );
    assert.match(after.code.lock_sha256, /^\w{64}$/);
  }
  const helpers = installedFiles(second).flatMap((path) => path.match(/helper-\d\.\d\.\d/) ?? []);
  assert.deepEqual([...new Set(helpers)], ["helper-1.0.0"]);
});

test("settings, grants, limits, switches and profiles arrive, in the other home folder", async (t) => {
  const [first, second] = [createWorld(t), createWorld(t)];
  for (const world of [first, second]) for (const name of ["Notes", "Extra"]) world.folder(`home/${name}`);
  const config = [
    { name: "FOLDER", type: "directory" },
    { name: "ZONE", default: "north" },
  ];
  const permissions = [{ write: variable("FOLDER") }, { network: "old.example.test" }];
  await first.install(ownPlugin(first, { config, permissions }), [
    "--set",
    "FOLDER=~/Notes",
    "--set",
    "ZONE=south",
  ]);
  await first.install(ownPlugin(first, { name: "resting" }));
  for (const args of [
    ["allow", "fixture", "read", join(first.home, "Extra")],
    ["allow", "fixture", "network", "new.example.test:8443"],
    ["revoke", "fixture", "network", "old.example.test"],
    ["limits", "fixture", "--timeout", "90s", "--max-output-tokens", "5000", "--sharing", "per-client"],
    ["tools", "fixture", "--disable", "crash", "--alias", "echo=say"],
    ["auto-start", "fixture", "on"],
    ["disable", "resting"],
    ["profile", "create", "work", "--plugin", "fixture", "--hide", "fixture/hang"],
  ]) {
    await first.json([...args, "--yes"]);
  }
  const file = await exportFrom(first);
  assert.equal(readFileSync(file, "utf8").includes(first.root), false);
  assert.equal((await first.run(["export"])).stdout, readFileSync(file, "utf8"));
  await first.fails("name-taken", ["export", file]);

  const { digest, profiles } = await second.json(["review", file]);
  assert.deepEqual(profiles, ["work"]);
  await second.fails("approval-needed", ["apply", file, "--yes"]);
  await second.json(["apply", file, "--approve", digest]);

  const describe = async (world) => {
    const { permissions, config, auto_start } = await world.json(["show", "fixture"]);
    const enabled = (await world.json(["list"])).map((plugin) => [plugin.name, plugin.enabled]);
    const limits = await world.json(["limits", "fixture"]);
    const tools = await toolNames(await connect(world, { args: ["--profile", "work"] }));
    const all = { permissions, config, auto_start, enabled, limits, tools };
    return JSON.parse(JSON.stringify(all).replaceAll(world.home, "~"));
  };
  const arrived = await describe(second);
  assert.deepEqual(arrived, await describe(first));
  assert.ok(arrived.tools.includes("fixture__say") && arrived.permissions.length === 3);
  assert.equal((await second.report()).env.FOLDER, join(second.home, "Notes"));
  assert.equal((await second.run(["export"])).stdout, readFileSync(file, "utf8"));

  await second.json(["profile", "set", "work", "--read-only"]);
  const again = await second.json(["review", file]);
  assert.deepEqual(again.profiles, []);
  assert.match(again.skipped[0].reason, /another profile named `work`/);
});

test("no secret is in the file, and each is asked for again", async (t) => {
  const [first, second] = [createWorld(t), createWorld(t)];
  for (const world of [first, second]) await startKeychain(world);
  const { url, requests } = await startEcho(first, KINDS.modern);
  const source = ownPlugin(first, {
    config: [TOKEN_SETTING, { name: "STORE" }],
    server: { env: { API_KEY: `${KEY}-written` } },
    files: { ".env": `API_KEY=${KEY}` },
  });
  const settings = ["--secret", TOKEN_SETTING.name, "--set", `STORE=redis://:${KEY}@cache.example.test`];
  await first.install(source, settings, { input: `${KEY}\n` });
  await first.install(writeConfig(first, { web: { url, headers: { "X-Api-Key": KEY } } }));
  const file = join(first.folder("exported"), "setup.json");
  const { skipped } = await first.json(["export", file]);
  assert.deepEqual(names(skipped).sort(), ["fixture..env", "fixture.API_KEY", "fixture.STORE"]);
  assert.deepEqual(filesHolding(first.folder("exported"), KEY), []);

  const installed = await apply(second, file, ["--secret", "web.API_KEY"], { input: "theirs\n" });
  assert.deepEqual(
    installed.map(({ state }) => state),
    ["needs-setup", "ready"],
  );
  assert.deepEqual(filesHolding(second.state, KEY), []);
  await assertEchoes(second, "web");
  assert.equal(requests.at(-1).headers["x-api-key"], "theirs");
});

test("a built-in plugin stays built-in, unless the file changes it", async (t) => {
  const [first, second] = [createWorld(t), createWorld(t)];
  await first.json(["install", "memory", "--yes"]);
  const file = await exportFrom(first);
  const setup = JSON.parse(readFileSync(file, "utf8"));
  setup.plugins[0].manifest.server = { command: "node", args: ["-e", "changed"] };
  const changed = onlyPlugin(await second.json(["review", writeSource(second, setup)]));
  assert.equal(changed.signature === "built-in", !changed.launch.command.includes("changed"));

  const { signature, code } = await second.review(file);
  assert.deepEqual([signature, code], ["built-in", (await first.json(["show", "memory"])).code]);
});

test("a signed package is checked again, against the other computer's trust", async (t) => {
  const [first, second] = [createWorld(t), createWorld(t)];
  const publisher = await createPublisher(first);
  await first.json(["trust", "add", publisher.key]);
  await first.install(await publisher.signFolder(ownPlugin(first, { publisher_key: publisher.key })));
  const file = await exportFrom(first);
  const edited = (edit) => {
    const setup = JSON.parse(readFileSync(file, "utf8"));
    edit(setup.plugins[0]);
    return writeSource(second, setup);
  };
  assert.equal((await second.review(file)).signature, "unknown-key");
  await second.json(["trust", "add", publisher.key]);

  await t.test("changed code is refused", async () => {
    const source = edited(({ files }) => Object.assign(files["server.mjs"], { base64: btoa("changed") }));
    await second.fails("bad-signature", ["apply", source, ...APPROVE_UNTRUSTED]);
  });
  await t.test("without its signature it is unsigned", async () => {
    const source = edited(({ files }) => delete files["SHA256SUMS.minisig"]);
    await second.fails(["approval-needed", "bad-signature"], ["apply", source, "--yes"]);
  });
  await t.test("a grant that the signer never saw is shown, and --yes alone does not take it", async () => {
    const source = edited(({ grants }) => grants.allowed.push({ write: "{{home}}" }));
    assert.deepEqual((await second.review(source)).permissions, [{ write: second.home }]);
    await second.fails("approval-needed", ["apply", source, "--yes"]);
  });
  const [{ signature, state }] = await second.json(["apply", file, "--yes"]);
  assert.deepEqual([signature, state], ["trusted", "ready"]);
});

test("a bundle travels with its files, and full access must be approved again", async (t) => {
  const [first, second] = [createWorld(t), createWorld(t)];
  const bundle = await packBundle(first, { args: ["--label=carried"] });
  await first.install(await signBundle(first, bundle, await createCertificate(first)), [
    "--unconfined",
    "bundled",
    ...FULL_ACCESS,
  ]);
  const file = await exportFrom(first);
  const { mode, signature } = await second.review(file);
  assert.deepEqual([mode, signature], ["host", "unsigned"]);
  await second.fails("approval-needed", ["apply", file, "--yes", "--allow-untrusted"]);
  await apply(second, file, FULL_ACCESS);
  assert.equal((await second.report("bundled")).label, "carried");
});

test("a damaged or newer file is refused, and a damaged plugin costs only itself", async (t) => {
  const [first, second] = [createWorld(t), createWorld(t)];
  await first.install(ownPlugin(first));
  await first.install(writeConfig(first, { linked: localEntry(first) }));
  const text = readFileSync(await exportFrom(first), "utf8").replaceAll(
    first.work,
    join(second.root, "absent"),
  );
  const setup = JSON.parse(text);
  const refused = [
    ["invalid-manifest", /damaged/, text.slice(0, text.length / 2)],
    ["invalid-manifest", /damaged/, { ...setup, plugins: {} }],
    ["manifest-too-new", /update Plugyard/, { ...setup, plugyard_setup: 2 }],
    ["source-not-found", /absent/, { ...setup, plugins: setup.plugins.slice(1) }],
  ];
  for (const [code, reason, content] of refused) {
    assert.match(
      (await second.fails(code, ["apply", writeSource(second, content), ...APPROVE_UNTRUSTED])).text,
      reason,
    );
  }
  await assertNothingInstalled(second);

  const [good] = setup.plugins;
  const damaged = [
    { ...good, name: "../up" },
    { ...good, name: "outside", files: { "../outside.mjs": { base64: "" } } },
    { ...good, name: "garbled", files: { "server.mjs": { base64: "%" } } },
    { ...good, name: "newer", manifest: { ...good.manifest, manifest_version: 2 } },
    { name: "empty" },
    good,
  ];
  const source = writeSource(second, { ...setup, plugins: [good, ...damaged] });
  assert.deepEqual(names((await second.json(["review", source])).skipped), names(damaged));
  assert.deepEqual(names(await apply(second, source)), ["fixture"]);
});
