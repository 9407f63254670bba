// Installs from a Python index, here one on loopback, with uv and with pip alone.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, test } from "node:test";
import { filesUnder } from "../support/files.mjs";
import { assertNothingInstalled, installedFiles } from "../support/leftovers.mjs";
import { packageManifest, traceFolder } from "../support/plugins.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { createWorld } from "../support/world.mjs";

for (const uv of [true, false]) {
  const setUp = async (t) => {
    const world = createWorld(t, { uv });
    return { world, index: await startPythonIndex(world) };
  };
  const builds = (world) => filesUnder(world.root).filter((path) => basename(path) === "build-ran");

  describe(uv ? "with uv" : "with pip alone", () => {
    test("uvx becomes the reviewed versions, which start directly with the index gone", async (t) => {
      const { world, index } = await setUp(t);
      const publish = (version) => {
        index.publish({ name: "helper", version });
        index.publish({ version, headers: ["Requires-Dist: helper"] });
      };
      publish("1.0.0");
      const source = packageManifest(world, "uvx", { args: ["two words"] });
      const { digest, code, launch } = await world.review(source);
      assert.deepEqual([code.kind, code.version, code.dependencies], ["package", "1.0.0", 1]);
      publish("1.1.0");
      await world.json(["install", source, "--approve", digest]);
      assert.ok(installedFiles(world).some((path) => path.includes("helper-1.0.0.dist-info")));

      await world.json(["service", "stop"]);
      index.stop();
      rmSync(join(world.root, "cache"), { recursive: true, force: true });
      world.hidePrograms(/^uvx?$/);
      const { argv, label } = await world.report();
      // The system puts a script's interpreter before it.
      assert.deepEqual([argv.slice(-launch.command.length), label], [launch.command, "1.0.0"]);
      assert.equal(dirname(argv[0]), dirname(launch.command[0]));
    });

    test("a review does not run a wheel's start-up code", async (t) => {
      const { world, index } = await setUp(t);
      const { path, permissions } = traceFolder(world);
      // Python runs such a line at each start, once the wheel is installed.
      index.publish({
        files: { "early.pth": `import os; open(${JSON.stringify(path("ran"))}, "a").close()\n` },
      });
      const source = packageManifest(world, "uvx", { permissions });
      const { digest } = await world.review(source);
      assert.equal(existsSync(path("ran")), false);
      await world.json(["install", source, "--approve", digest]);
      assert.equal(existsSync(path("ran")), true);
    });

    test("a source distribution is built only with --allow-build", async (t) => {
      const { world, index } = await setUp(t);
      index.publish({ buildTrace: join(world.root, "build-ran") });
      const source = packageManifest(world, "uvx");
      const { code } = await world.review(source);
      assert.equal(code.kind, "needs-build");
      assert.match(code.builds.join(), /fixture-server/);
      assert.match((await world.installFails("approval-needed", source)).text, /--allow-build/);
      assert.deepEqual(builds(world), []);

      await world.install(source, ["--allow-build"]);
      assert.equal((await world.report()).label, "1.0.0");
    });

    test("a review does not build a dependency either", async (t) => {
      const { world, index } = await setUp(t);
      index.publish({ name: "helper", buildTrace: join(world.root, "build-ran") });
      index.publish({ headers: ["Requires-Dist: helper"] });
      const { code } = await world.review("pypi:fixture-server");
      assert.equal(code.kind, "needs-build");
      assert.match(code.builds.join(), /helper/);
      assert.deepEqual(builds(world), []);
    });

    test("a wheel swapped after the review is refused", async (t) => {
      const { world, index } = await setUp(t);
      index.publish();
      const source = packageManifest(world, "uvx");
      const { digest } = await world.review(source);
      index.publish({ files: { "swapped.txt": "" } });
      rmSync(join(world.root, "cache"), { recursive: true, force: true });
      const codes = ["source-changed", "download-failed", "install-failed"];
      await world.fails(codes, ["install", source, "--approve", digest]);
      await assertNothingInstalled(world);
    });

    test("a package that does not exist is named", async (t) => {
      const { world } = await setUp(t);
      const error = await world.installFails("package-not-found", "pypi:no-such-server");
      assert.match(error.message, /no-such-server/);
      await assertNothingInstalled(world);
    });
  });
}
