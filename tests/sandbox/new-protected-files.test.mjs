// What other programs execute is protected whether it exists yet or not, and however deep it lies.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbes, readSandboxFixture } from "./support/probe.mjs";

test("in a granted folder", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { ".gitconfig": "[user]\nname = Tester\nemail = tester@example.test\n" });
  const project = writeFiles(join(world.home, "project"), { text: "text", "folder/tasks.json": "{}" });
  const path = (name) => join(project, name);
  const git = (...args) => stdoutOf("git", args, { cwd: project, env: world.env });
  await git("init", ".");
  // The search at a start does not look in there.
  await git("init", "target/unsearched");
  const { probe, host } = await installProbes(world, { permissions: [{ write: project }] });
  const shell = (script) => ({ argv: ["sh", "-ec", `cd ${project}; ${script}`] });
  const python = (...args) => ({
    argv: ["/usr/bin/python3", "-c", readSandboxFixture("writes.py"), ...args],
  });
  const isRefused = async (tool, args, name) => {
    const text = await probe.cannot(tool, args, /EROFS|Read-only/);
    assert.ok(text.includes(`changing ${path(name)}`) && text.includes("The user can allow that"), text);
  };

  await t.test("ordinary writes give what they give without a sandbox", async () => {
    const outside = await host.can("run", python("ordinary", world.folder("outside")));
    assert.match(outside, /EEXIST.*edited/);
    const { env } = await probe.can("self");
    for (const folder of [project, env.TMPDIR, env.PLUGIN_DATA]) {
      assert.equal(await probe.can("run", python("ordinary", folder)), outside);
    }
    await probe.cannot("write", { path: path("a/old-style") }, /EACCES/);
  });

  await t.test("git can init, commit, clone and push, and what it made can be removed", async () => {
    const steps = [
      "git init -q -b main new; cd new; echo a >a; git add a; git commit -qm First; git branch config; cd ..",
      "git clone -q new copy; git clone -q --bare new bare.git; git -C copy config user.name Other",
      "git -C copy commit -q --allow-empty -m Second; git -C copy push -q ../bare.git main; git -C copy gc -q",
      "mv copy moved; git -C moved status -s; rm -rf moved",
    ];
    await probe.can("run", shell(steps.join("; ")));
    assert.equal(await git("-C", "bare.git", "log", "--format=%an %s"), "Other Second\nTester First\n");
    assert.deepEqual(await world.json(["blocked"]), []);
  });

  await t.test("a first config is refused, however it would get its name", async () => {
    for (const name of [".mcp.json", "deep/er/.envrc", ".cursor/mcp.json"]) {
      await isRefused("write", { path: path(name) }, name);
    }
    await isRefused("rename", { path: path("text"), to: path(".envrc") }, ".envrc");
    await isRefused("rename", { path: path("folder"), to: path(".vscode") }, ".vscode");
    await isRefused("symlink", { path: path(".vscode"), to: "folder" }, ".vscode");
    await isRefused("hard_link", { path: path(".envrc"), to: path("text") }, ".envrc");
    await isRefused("run", shell("ln -s .envrc alias; echo x >alias"), ".envrc");
    await isRefused("run", shell("mkfifo .envrc"), ".envrc");
    await probe.can("write", { path: path("node_modules/package/.envrc") });
    await probe.cannot("rename", { path: path("node_modules/package"), to: path("package") }, /blocked/);
    assert.deepEqual([".mcp.json", ".envrc", ".vscode", "package"].map(path).filter(existsSync), []);
  });

  await t.test("nor by changing the path after it was judged", async () => {
    const folder = world.folder("home/project/race");
    assert.ok(Number(await probe.can("run", python("race", folder))) > 0);
    assert.ok(!readdirSync(folder).includes(".envrc"));
  });

  await t.test("no repository gets hooks or a program in its config", async () => {
    await git("init", "later");
    for (const folder of ["later/.git", "target/unsearched/.git", "new/.git", "bare.git"]) {
      const [hook, config] = [`${folder}/hooks/pre-commit`, `${folder}/config`];
      await isRefused("write", { path: path(hook) }, hook);
      await isRefused("rename", { path: path(`${hook}.sample`), to: path(hook) }, hook);
      await isRefused("hard_link", { path: path("other-name"), to: path(config) }, config);
      await isRefused("run", shell(`git config -f ${config} core.fsmonitor program`), config);
    }
    await isRefused("run", shell("git -C later config user.name Other"), "later/.git/config");
    await isRefused("rename", { path: path("later/.git"), to: path("aside") }, "later/.git");
    await isRefused("write", { path: path("folder/.git") }, "folder/.git");
    await probe.can("write", { path: path("folder/hooks/post-update") });
    await isRefused("write", { path: path("folder/HEAD") }, "folder/HEAD");
  });

  await t.test("a config that is still open when it is saved cannot be added to", async () => {
    const save = "exec 3>draft; cat new/.git/config >&3; mv draft new/.git/config; echo pager=program >&3";
    await probe.can("run", shell(save));
    assert.doesNotMatch(readFileSync(path("new/.git/config"), "utf8"), /program/);
  });

  await t.test("hooks that a config puts elsewhere are refused, also in a narrower grant", async () => {
    await git("-C", "target/unsearched", "config", "core.hooksPath", "tools/hooks");
    await world.json(["allow", "probe", "write", world.folder("home/project/target/unsearched/tools")]);
    const hook = "target/unsearched/tools/hooks/pre-commit";
    await isRefused("write", { path: path(hook) }, hook);
  });

  await t.test("clearing its own data does not take the granted folder away", async () => {
    const { env } = await probe.can("self");
    await probe.cannot("run", { argv: ["rmdir", join(env.PLUGIN_DATA, ".home/project")] }, /busy/);
    assert.equal(await probe.can("read", { path: path("text") }), "text");
  });

  await t.test("one decision allows that file", async () => {
    const request = (await world.json(["blocked"])).find(({ target }) => target.endsWith("/.mcp.json"));
    assert.equal(request.protected, true);
    await world.json(["blocked", "probe", "--always", request.target]);
    await probe.can("write", { path: path(".mcp.json"), text: "{}" });
    assert.equal(readFileSync(path(".mcp.json"), "utf8"), "{}");
    await isRefused("write", { path: path(".envrc") }, ".envrc");
  });
});
