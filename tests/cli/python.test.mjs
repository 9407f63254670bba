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
    // Without uv, each review and each install runs pip several times, which takes seconds. So the cases share them.
    test("the reviewed wheels", async (t) => {
      const { world, index } = await setUp(t);
      const { path, permissions } = traceFolder(world);
      // Python runs such a line at each start, once the wheel is installed.
      const files = { "early.pth": `import os; open(${JSON.stringify(path("ran"))}, "a").close()\n` };
      const publish = (version) => {
        index.publish({ name: "helper", version });
        return index.publish({ version, headers: ["Requires-Dist: helper"], files });
      };
      const forgetDownloads = () => rmSync(join(world.root, "cache"), { recursive: true, force: true });
      const wheel = publish("1.0.0");
      const source = packageManifest(world, "uvx", { args: ["two words"], permissions });
      const { digest, code, launch } = await world.review(source);
      const install = ["install", source, "--approve", digest];
      assert.deepEqual([code.kind, code.version, code.dependencies], ["package", "1.0.0", 1]);

      await t.test("cannot be swapped", async () => {
        const reviewed = [wheel, "/simple/fixture-server/"].map((page) => [page, index.pages.get(page)]);
        index.publish({ headers: ["Requires-Dist: helper"], files: { "swapped.txt": "" } });
        forgetDownloads();
        await world.fails(["source-changed", "download-failed", "install-failed"], install);
        await assertNothingInstalled(world);
        for (const [page, content] of reviewed) index.pages.set(page, content);
        forgetDownloads();
      });

      await t.test(
        "are installed though newer ones are out, and only then does their start-up code run",
        async () => {
          assert.equal(existsSync(path("ran")), false);
          publish("1.1.0");
          await world.json(install);
          assert.ok(installedFiles(world).some((path) => path.includes("helper-1.0.0.dist-info")));
          assert.equal(existsSync(path("ran")), true);
        },
      );

      await t.test("start directly, with the index gone", async () => {
        await world.json(["service", "stop"]);
        index.stop();
        forgetDownloads();
        world.hidePrograms(/^uvx?$/);
        const { argv, label } = await world.report();
        // The system puts a script's interpreter before it.
        assert.deepEqual([argv.slice(-launch.command.length), label], [launch.command, "1.0.0"]);
        assert.equal(dirname(argv[0]), dirname(launch.command[0]));
      });
    });

    // runners.test.mjs has the review of a source distribution, and tests/sandbox/builds.test.mjs its build.
    test("a source distribution is not built without --allow-build", async (t) => {
      const { world, index } = await setUp(t);
      index.publish({ buildTrace: join(world.root, "build-ran") });
      const { text } = await world.installFails("approval-needed", packageManifest(world, "uvx"));
      assert.match(text, /--allow-build/);
      assert.deepEqual(builds(world), []);
    });

    test("a package that does not exist is named", async (t) => {
      const { world } = await setUp(t);
      const error = await world.installFails("package-not-found", "pypi:no-such-server");
      assert.match(error.message, /no-such-server/);
      await assertNothingInstalled(world);
    });
  });
}
