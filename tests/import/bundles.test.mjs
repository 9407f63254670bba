// MCPB and DXT bundles of each type, with their settings.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { filesHolding, readFixture, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { variable, zip } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { bundleFiles, inBundle, packBundle, userConfig } from "./support/bundles.mjs";
import {
  assertVariables,
  canRead,
  markerOf,
  received,
  settingsOf,
  writeProject,
  writeSource,
} from "./support/sources.mjs";

const PYTHON_SERVER = readFixture("server.py");

/** Made without the official tool, which is slower and refuses what many real bundles hold. */
const zipBundle = (world, options) => writeSource(world, zip(bundleFiles(world, options)));

test("a .dxt from the official tool runs, and so does an unpacked bundle", async (t) => {
  const world = createWorld(t);
  const old = { name: "old", args: ["--label=old"], manifest_version: undefined, dxt_version: "0.1" };
  await world.install(await packBundle(world, old, "old.dxt"));
  assert.equal((await world.report("old")).label, "old");

  const folder = writeProject(world, bundleFiles(world));
  assert.equal((await world.review(folder)).code.kind, "files");
  assert.equal((await world.install(join(folder, "manifest.json"))).state, "ready");
});

test("a python bundle runs with the libraries that it ships", async (t) => {
  const world = createWorld(t);
  const mcp_config = {
    command: "python",
    args: [inBundle("server/main.py"), markerOf(world)],
    env: { PYTHONPATH: inBundle("server/lib") },
  };
  const bundle = zipBundle(world, {
    server: { type: "python", entry_point: "server/main.py", mcp_config },
    compatibility: { runtimes: { python: ">=3.8.0 <4" } },
    files: { "server/main.py": "import shipped\nshipped.main()\n", "server/lib/shipped.py": PYTHON_SERVER },
  });
  await world.install(bundle);
  assert.equal((await world.report("bundled")).argv.at(-1), markerOf(world));
});

test("a binary bundle runs, also from a zip that has no modes", async (t) => {
  const world = createWorld(t);
  const program = `#!/usr/bin/env python3\n${PYTHON_SERVER}\nmain()\n`;
  for (const command of [inBundle("bin/tool"), "bin/tool"]) {
    const server = {
      type: "binary",
      entry_point: "bin/tool",
      mcp_config: { command, args: [markerOf(world)] },
    };
    await world.install(zipBundle(world, { server, files: { "bin/tool": program } }));
    assert.match((await world.report("bundled")).argv.at(-2), /\/bin\/tool$/);
    await world.json(["remove", "bundled", "--yes"]);
  }
});

test("a uv bundle gets its dependency from PyPI once, and then starts without uv", async (t) => {
  const world = createWorld(t, { uv: true });
  const files = {
    "pyproject.toml": `[project]
name = "bundled"
version = "1.2.3"
requires-python = ">=3.9"
dependencies = ["six==1.16.0", "pywin32; sys_platform == 'win32'"]
[project.scripts]
serve = "tool:main"
`,
    "src/tool.py": `import six\n${PYTHON_SERVER.replace('"unpackaged"', "six.__version__")}`,
    "src/main.py": "import tool\ntool.main()\n",
  };
  const launches = {
    script: {
      command: "uv",
      args: ["run", "--directory", variable("__dirname"), "src/main.py", markerOf(world)],
    },
    named: { command: "uv", args: ["--directory", variable("__dirname"), "run", "serve", markerOf(world)] },
    implied: undefined,
  };
  for (const [name, mcp_config] of Object.entries(launches)) {
    const server = { type: "uv", entry_point: "src/main.py", mcp_config };
    const options = { name, manifest_version: "0.4", server, files };
    await world.install(zipBundle(world, options));
  }
  await world.json(["service", "stop"]);
  world.hidePrograms(/^uvx?$/);
  for (const name of Object.keys(launches)) assert.equal((await world.report(name)).label, "1.16.0", name);
});

test("user_config becomes settings, and its folders become grants", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const field = (type, rest) => ({ type, title: "Title", description: "Description", ...rest });
  const bundle = zipBundle(world, {
    user_config: {
      folders: field("directory", { multiple: true, required: true, default: [`${variable("HOME")}/Notes`] }),
      phrase: field("string", { sensitive: true, required: true }),
      limit: field("number", { default: 10 }),
      verbose: field("boolean", { default: false }),
      region: field("string"),
    },
    args: [`--limit=${userConfig("limit")}`, userConfig("folders")],
    launch: {
      env: { PHRASE: userConfig("phrase"), VERBOSE: userConfig("verbose"), REGION: userConfig("region") },
    },
  });
  const [notes, first, second] = ["home/Notes", "first", "second one"].map((name) =>
    writeFiles(world.folder(name), { "a.txt": "text" }),
  );
  const plan = await world.review(bundle);
  assert.deepEqual(settingsOf(plan), {
    folders: "required",
    phrase: "required secret",
    limit: "optional",
    verbose: "optional",
    region: "optional",
  });
  assert.deepEqual(plan.permissions, [{ write: notes }]);

  assert.equal((await world.install(bundle)).state, "needs-setup");
  await world.json(["config", "bundled", "--secret", "phrase"], { input: "open sesame\n" });
  const byDefault = await received(world, "bundled");
  assert.deepEqual(byDefault.args.slice(1), ["--limit=10", notes]);
  assertVariables(byDefault.env, { PHRASE: "open sesame", VERBOSE: "false", REGION: undefined });
  assert.match(await keychain.search(), /secret = open sesame/);
  assert.deepEqual(filesHolding(world.state, "open sesame"), []);

  const values = [`folders=${first}`, `folders=${second}`, "limit=3", "verbose=true", "region=north"];
  await world.json(["config", "bundled", "--yes", ...values.flatMap((value) => ["--set", value])]);
  const changed = await received(world, "bundled");
  assert.deepEqual(changed.args.slice(1), ["--limit=3", first, second]);
  assertVariables(changed.env, { VERBOSE: "true", REGION: "north" });
  for (const folder of [first, second, notes]) {
    assert.equal(await canRead(world, "bundled", join(folder, "a.txt")), folder !== notes, folder);
  }
  await world.fails("invalid-setting", ["config", "bundled", "--set", "limit=many"]);
});

test("a bundle that cannot run here says why", async (t) => {
  const world = createWorld(t);
  const cases = [
    ["unsupported", /linux/, { compatibility: { platforms: ["darwin", "win32"] } }],
    ["runtime-too-old", /999/, { compatibility: { runtimes: { node: ">=999.0.0" } } }],
    ["source-not-found", /missing\.js/, { launch: { args: [inBundle("missing.js")] } }],
    [
      "invalid-manifest",
      /manifest\.json:1:\d+/,
      { files: { "manifest.json": '{"server": {"mcp_config": ' } },
    ],
  ];
  for (const [code, reason, options] of cases) {
    await t.test(`${code} ${reason}`, async () => {
      assert.match((await world.installFails(code, zipBundle(world, options))).text, reason);
    });
  }
  await assertNothingInstalled(world);
});
