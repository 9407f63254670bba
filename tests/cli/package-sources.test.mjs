// Packages from git are pinned to a commit, and those from a URL to a hash.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, test } from "node:test";
import { readFixture, writeFiles } from "../support/files.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { packageManifest } from "../support/plugins.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { commandManifest } from "../support/runners.mjs";
import { cachedFolder } from "../support/tool-cache.mjs";
import { APPROVE_UNTRUSTED, createWorld, textOf } from "../support/world.mjs";

/** A repository with a space in its path. `commit(files)` returns the new commit. */
async function startRepository(world) {
  const cwd = world.folder("a repository");
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"];
  const git = async (...args) =>
    (await stdoutOf("git", [...identity, ...args], { cwd, env: world.env })).trim();
  await git("init", "--quiet");
  async function commit(files) {
    writeFiles(cwd, files);
    await git("add", ".");
    await git("commit", "--quiet", "--message=Change it");
    return git("rev-parse", "HEAD");
  }
  return { url: `git+file://${encodeURI(cwd)}`, git, commit };
}

/** A package whose program exists only once its `prepare` script has run. */
const unbuiltPackage = (label) => ({
  "package.json": JSON.stringify({
    name: "built-here",
    version: "1.0.0",
    bin: { "built-here": "built.mjs" },
    scripts: { prepare: "cp source.txt built.mjs" },
  }),
  "source.txt": `#!/usr/bin/env node\n${readFixture("server.mjs").replace('option("label")', `"${label}"`)}`,
});

const paste = (words) => ({
  input: JSON.stringify({ fixture: { command: words[0], args: words.slice(1) } }),
});

test("npx from git: the approved commit is built, updated and ejected", async (t) => {
  const world = createWorld(t);
  await startNpmRegistry(world);
  const { url, commit } = await startRepository(world);
  const first = await commit(unbuiltPackage("first"));
  const entry = paste(["npx", "-y", url, `--id=${world.marker}`]);
  assert.deepEqual((await world.review("-", [], entry)).code.builds, [`${url}#${first}`]);
  await world.installFails("approval-needed", "-", [], entry);
  await world.install("-", ["--allow-build"], entry);
  assert.equal((await world.report()).label, "first");
  assert.equal((await world.json(["update", "--check"]))[0].available, null);

  const second = await commit(unbuiltPackage("second"));
  await world.json(["update", "fixture", "--allow-build", "--accept-changes", ...APPROVE_UNTRUSTED]);
  assert.equal((await world.report()).label, "second");

  writeFiles(world.home, { ".cursor/mcp.json": "{}" });
  await world.json(["client", "add", "cursor", "--yes"]);
  await world.json(["eject", "--yes"]);
  const { mcpServers } = JSON.parse(readFileSync(join(world.home, ".cursor/mcp.json"), "utf8"));
  assert.deepEqual(mcpServers.fixture.args, ["-y", `${url}#${second}`, `--id=${world.marker}`]);
});

test("a tag or a short commit becomes a whole commit, and a missing one is named", async (t) => {
  const world = createWorld(t);
  const { url, git, commit } = await startRepository(world);
  const tagged = await commit({ file: "1" });
  await git("tag", "--annotate", "--message=First", "v1");
  await commit({ file: "2" });
  for (const reference of ["v1", tagged.slice(0, 10)]) {
    assert.deepEqual((await world.review(`pypi:${url}@${reference}`)).code.builds, [`${url}@${tagged}`]);
  }
  assert.match((await world.installFails("package-not-found", `pypi:${url}@v2`)).message, /`v2`/);
  await world.installFails("download-failed", `npm:${url}/missing`);
});

test("npx from a URL: an archive swapped after the review is refused", async (t) => {
  const world = createWorld(t);
  const registry = await startNpmRegistry(world);
  const url = registry.url + registry.publish();
  const source = packageManifest(world, "npx", { spec: url });
  const { code, digest } = await world.review(source);
  assert.deepEqual([code.name, code.version, code.source], ["fixture-server", "1.0.0", url]);
  registry.publish({ files: { "swapped.txt": "yes" } });
  rmSync(join(world.root, "cache"), { recursive: true, force: true });
  await world.fails("source-changed", ["install", source, "--approve", digest]);
  await assertNothingInstalled(world);

  await world.install(source);
  assert.equal(textOf(await world.call("fixture", "read_own_file", { path: "swapped.txt" })), "yes");
});

test("npm 12 runs approved install scripts, and builds an approved git dependency", async (t) => {
  const world = createWorld(t);
  const [prefix, npm] = [world.folder("npm-12"), "npm@12.2.3"];
  const flags = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--prefix"];
  const install = (cwd) => stdoutOf("npm", ["install", ...flags, cwd, npm], { cwd, env: world.env });
  await stdoutOf("cp", ["-RPT", await cachedFolder(npm, install), prefix]);
  // Plugyard takes the npm that lies beside Node.js.
  const bin = join(prefix, "node_modules/.bin");
  await stdoutOf("cp", [process.execPath, bin]);
  world.setPath(`${bin}${delimiter}${world.env.PATH}`);

  const registry = await startNpmRegistry(world);
  const { url, commit } = await startRepository(world);
  const files = unbuiltPackage("built");
  const manifest = { ...JSON.parse(files["package.json"]), dependencies: { native: "1.0.0" } };
  await commit({ ...files, "package.json": JSON.stringify(manifest) });
  registry.publish({ name: "native", scripts: { postinstall: 'echo "$npm_config_user_agent" > ran' } });
  await world.install(packageManifest(world, "npx", { spec: url }), ["--allow-build", "--allow-scripts"]);
  assert.match(textOf(await world.call("fixture", "read_own_file", { path: "../native/ran" })), /^npm\/12\./);

  registry.publish({ name: "needs-git", dependencies: { "built-here": url } });
  assert.equal((await world.review("npm:needs-git")).code.kind, "needs-build");
});

for (const uv of [true, false]) {
  describe(uv ? "uvx, with uv" : "uvx, with pip alone", () => {
    async function setUp(t) {
      const world = createWorld(t, { uv });
      return { world, index: await startPythonIndex(world) };
    }

    test("from git: nothing is built before approval, and then that commit runs", async (t) => {
      const { world, index } = await setUp(t);
      index.publish({ name: "helper" });
      const wheel = index.publish({ version: "1.5.0", headers: ["Requires-Dist: helper"] });
      const { url, commit } = await startRepository(world);
      const trace = join(world.root, "build-ran");
      const pinned = await commit({
        "sub/pyproject.toml":
          '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        "sub/backend.py": readFixture("build_backend.py"),
        "sub/trace-path.txt": trace,
        [wheel.replace("/files", "sub")]: index.pages.get(wheel).body,
      });
      index.pages.delete("/simple/fixture-server/");
      const words = ["uvx", "--from", `${url}#subdirectory=sub`, "fixture-server", world.marker];
      const source = commandManifest(world, words);
      assert.deepEqual([(await world.review(source)).code.kind, existsSync(trace)], ["needs-build", false]);

      await world.install(source, ["--allow-build"]);
      const { code } = await world.json(["show", "fixture"]);
      assert.deepEqual(
        [code.version, code.dependencies, code.source],
        ["1.5.0", 1, `${url}@${pinned}#subdirectory=sub`],
      );
      assert.equal((await world.report()).label, "1.5.0");
    });

    test("from a URL: the wheel is pinned by its hash", async (t) => {
      const { world, index } = await setUp(t);
      const url = index.url + index.publish();
      index.pages.delete("/simple/fixture-server/");
      const wrong = packageManifest(world, "uvx", { spec: `${url}#sha256=${"0".repeat(64)}` });
      // Without uv even a wheel is approved as a build.
      await world.installFails(uv ? "source-changed" : "approval-needed", wrong);
      await world.install(packageManifest(world, "uvx", { spec: url }), uv ? [] : ["--allow-build"]);
      assert.match((await world.json(["show", "fixture"])).code.source, /\.whl#sha256=[0-9a-f]{64}$/);
      assert.equal((await world.report()).label, "1.0.0");
    });
  });
}
