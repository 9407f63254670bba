// Programs save a file by renaming another over it: the user's, and the plugin's.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbe } from "./support/probe.mjs";

function saveByRename(path, text) {
  writeFileSync(`${path}.saving`, text);
  renameSync(`${path}.saving`, path);
}

test("the user's own saves end neither the plugin nor the protection", async (t) => {
  const world = createWorld(t);
  const project = writeFiles(join(world.home, "project"), { ".envrc": "", "app/.vscode/tasks.json": "" });
  const notes = join(writeFiles(world.home, { "docs/notes.txt": "first" }), "docs/notes.txt");
  const git = (...args) => stdoutOf("git", args, { cwd: project, env: world.env });
  await git("init");
  const probe = await installProbe(world, { permissions: [{ write: project }, { write: notes }] });
  const { instance } = await probe.can("self");
  const staysProtected = (name) => probe.cannot("write", { path: join(project, name) }, /EROFS/);

  for (const name of ["first", "second", "third"]) {
    await git("config", "user.name", name);
    await staysProtected(".git/config");
    assert.match(await probe.can("read", { path: join(project, ".git/config") }), new RegExp(name));
  }

  renameSync(join(project, ".envrc"), join(project, ".envrc~"));
  writeFileSync(join(project, ".envrc"), "as some editors save");
  await staysProtected(".envrc");

  rmSync(join(project, "app"), { recursive: true });
  mkdirSync(join(project, "app/.vscode"), { recursive: true });
  await staysProtected("app/.vscode/tasks.json");

  saveByRename(notes, "second");
  await until("it reads the new file", async () => (await probe.can("read", { path: notes })) === "second");
  await probe.can("write", { path: notes, text: "third" });
  assert.equal(readFileSync(notes, "utf8"), "third");
  assert.equal((await probe.can("self")).instance, instance);
});

test("a protected file that is granted by name can be saved by rename", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { ".gitconfig": "", "project/.claude/settings.json": "{}", "other/a": "" });
  const [project, other] = [join(world.home, "project"), join(world.home, "other")];
  await stdoutOf("git", ["init", other], { env: world.env });
  const files = [".gitconfig", "project/.claude/settings.json", "other/.git/config"].map((name) =>
    join(world.home, name),
  );
  const permissions = [project, ...files].map((path) => ({ write: path }));
  const probe = await installProbe(world, { permissions: [...permissions, { read: other }] });

  await probe.can("run", { argv: ["git", "config", "--global", "user.name", "Global"] });
  await probe.can("run", { argv: ["git", "-C", other, "config", "user.name", "Local"] });
  await probe.can("run", { argv: ["sed", "-i", "s/{}/[]/", files[1]] });
  const [global, settings, local] = files.map((path) => readFileSync(path, "utf8"));
  assert.deepEqual([global, settings], ["[user]\n\tname = Global\n", "[]"]);
  assert.match(local, /\[core\].*Local/s);

  await probe.cannot("write", { path: join(project, ".claude/hooks.json") }, /EROFS/);
  await probe.cannot("write", { path: `${files[1]}-journal` }, /EROFS/);
  assert.deepEqual(readdirSync(join(project, ".claude")), ["settings.json"]);
});

test("a granted home folder takes new visible files and folders at its top", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { "old.txt": "old", ".zshrc": "" });
  const home = (name) => join(world.home, name);
  const probe = await installProbe(world, { permissions: [{ write: "~" }] });

  await probe.can("write", { path: home("new.txt"), text: "new" });
  await probe.can("write", { path: home("folder/inside.txt") });
  await probe.can("rename", { path: home("new.txt"), to: home("old.txt") });
  assert.deepEqual([readFileSync(home("old.txt"), "utf8"), existsSync(home("new.txt"))], ["new", false]);
  assert.ok(existsSync(home("folder/inside.txt")));

  for (const name of [".zshrc", ".zshenv", "opencode.json", "bin"]) {
    await probe.cannot("rename", { path: home("old.txt"), to: home(name) }, /EROFS|EBUSY|EXDEV/);
    await probe.cannot("write", { path: home(name) }, /EROFS/);
  }
  await probe.cannot("rename", { path: home(".zshrc"), to: home("taken.txt") }, /EROFS/);
});
