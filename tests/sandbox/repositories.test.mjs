// A granted repository stays safe for the user's own git, also while the user works in it.

import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbe, installProbes } from "./support/probe.mjs";

async function setUp(t) {
  const world = createWorld(t);
  writeFiles(world.home, { ".gitconfig": "[user]\nname = Tester\nemail = tester@example.test\n" });
  const project = world.folder("home/project");
  const git = async (...args) => (await stdoutOf("git", args, { cwd: project, env: world.env })).trim();
  await git("init");
  return { world, git, path: (name) => join(project, name), permissions: [{ write: project }] };
}

test("git cannot be sent to other hooks by a new file in .git", async (t) => {
  const { world, git, path, permissions } = await setUp(t);
  const { probe, host } = await installProbes(world, { permissions });
  const hooks = () => git("rev-parse", "--path-format=absolute", "--git-path", "hooks");
  await host.can("run", { argv: ["cp", "-r", path(".git"), path("other")] });

  const redirect = { path: path(".git/commondir"), text: "../other\n" };
  await probe.cannot("write", redirect, /EROFS/);
  assert.equal(await hooks(), path(".git/hooks"));
  await host.can("write", redirect);
  assert.equal(await hooks(), path("other/hooks"));
});

test("hooks that the config puts in another folder are read-only too", async (t) => {
  const { world, git, path, permissions } = await setUp(t);
  writeFiles(path("tools/hooks"), { "pre-commit": "" });
  await git("config", "core.hooksPath", "tools/hooks");
  const { probe, onlyOutside } = await installProbes(world, { permissions });
  await probe.can("write", { path: path("tools/other") });
  await onlyOutside("write", { path: path("tools/hooks/pre-commit") }, /EROFS/);
});

test("a repository that the user has made anew is protected again, by a new sandbox", async (t) => {
  const { world, git, path, permissions } = await setUp(t);
  const probe = await installProbe(world, { permissions });
  await probe.can("self");
  const fresh = world.folder("fresh");
  await git("init", fresh);
  renameSync(path(".git"), join(world.work, "old"));
  renameSync(join(fresh, ".git"), path(".git"));

  await until("its log says so", async () =>
    /\.git was replaced/.test((await world.run(["logs", "probe"])).stdout),
  );
  for (const name of ["config", "commondir"])
    await probe.cannot("write", { path: path(`.git/${name}`) }, /EROFS/);
});

test("the user's everyday git works beside a running plugin, and does not restart it", async (t) => {
  const { world, git, path, permissions } = await setUp(t);
  const probe = await installProbe(world, { permissions });
  const { instance } = await probe.can("self");
  writeFiles(path("."), { a: "text" });
  await git("add", "a");
  await git("commit", "-m", "Add a file");
  await git("switch", "-c", "topic");
  await git("gc");
  await git("worktree", "add", join(world.work, "tree"));
  assert.equal(await git("-C", join(world.work, "tree"), "log", "--format=%s"), "Add a file");
  await git("clone", ".", join(world.work, "clone"));
  assert.equal(readFileSync(join(world.work, "clone/a"), "utf8"), "text");
  assert.equal((await probe.can("self")).instance, instance);
});

test("the placeholder in .git is there only while a plugin needs it", async (t) => {
  const { world, git, path, permissions } = await setUp(t);
  const placeholder = path(".git/commondir");
  const untilGone = () => until("the placeholder is gone", () => !existsSync(placeholder));
  const probe = await installProbe(world, { permissions });
  const second = await installProbe(world, { name: "second", permissions });
  await world.json(["stop", "second"]);

  await t.test("it stays for the last of two plugins", async () => {
    const { instance } = await second.can("self");
    await probe.can("self");
    await world.json(["stop", "probe"]);
    await second.cannot("write", { path: placeholder }, /EROFS/);
    assert.equal((await second.can("self")).instance, instance);
    await world.json(["stop", "second"]);
    await untilGone();
  });

  await t.test("after a crash git works, and the next run takes it away", async () => {
    await probe.can("self");
    await world.killService();
    assert.equal(await git("status", "--short"), "");
    await probe.cannot("write", { path: placeholder }, /EROFS/);
    await world.json(["stop", "probe"]);
    await untilGone();
  });

  const endings = {
    "the service stops": ["service", "stop"],
    "the plugin is removed": ["remove", "probe", "--yes"],
  };
  for (const [when, command] of Object.entries(endings)) {
    await t.test(`it goes when ${when}`, async () => {
      await probe.can("self");
      assert.ok(existsSync(placeholder));
      await world.json(command);
      await untilGone();
    });
  }
});
