// A plugin works in the project that its client has open, and in no other.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { writeFiles } from "../support/files.mjs";
import { variable } from "../support/plugins.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { createWorld, FULL_ACCESS } from "../support/world.mjs";
import { answerOf, installProbe, probePlugin } from "./support/probe.mjs";
import { IN_PROJECT, PROJECT, session } from "./support/sessions.mjs";

const twoProjects = (world) =>
  ["shop", "blog"].map((name) => writeFiles(join(world.home, "code", name), { "name.txt": name }));

for (const sharing of ["per-client", "shared"]) {
  test(`a ${sharing} plugin in one project cannot reach another`, async (t) => {
    const world = createWorld(t);
    const [shop, blog] = twoProjects(world);
    const args = [`${variable("PLUGIN_ROOT")}/probe.mjs`, world.marker, `${PROJECT}/app.db`];
    await installProbe(world, { ...IN_PROJECT, server: { cwd: PROJECT, sharing, args } });
    const [inShop, inBlog, inShopToo] = [
      await session(world, shop),
      await session(world, blog),
      await session(world, shop),
    ];
    assert.equal((await world.json(["show", "probe"])).processes, 0, "no call, no process");

    const first = await inShop.can("self");
    assert.deepEqual([first.cwd, first.args], [shop, [join(shop, "app.db")]]);
    assert.equal(await inBlog.can("read", { path: "name.txt" }), "blog");
    assert.equal((await inShopToo.can("self")).instance === first.instance, sharing === "shared");
    await inShop.can("write", { path: "new.txt" });
    assert.ok(existsSync(join(shop, "new.txt")));

    for (const path of [join(blog, "name.txt"), "../blog/name.txt"]) {
      assert.match(await inShop.cannot("read", { path }), /^ENOENT.*Plugyard blocked/s);
      await inShop.cannot("write", { path });
    }
    const later = await session(world, world.work);
    assert.equal(await later.can("exists", { path: blog }), true, "so that it keeps what it saved about it");
    assert.match(await later.says("list", { path: blog }), /^\[\]Plugyard blocked/);
    assert.deepEqual(readdirSync(blog), ["name.txt"]);
    assert.equal(readFileSync(join(blog, "name.txt"), "utf8"), "blog");
  });
}

test("a client that is started outside any project grants nothing", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { "diary.txt": "private", ".ssh/id": "private" });
  symlinkSync(world.home, join(world.work, "link"));
  await installProbe(world, IN_PROJECT);
  const { data_folder } = await world.json(["show", "probe"]);

  const folders = [
    world.home,
    "/",
    world.root,
    world.state,
    join(world.home, ".ssh"),
    join(world.work, "link"),
  ];
  for (const folder of folders) {
    const probe = await session(world, folder, { roots: [pathToFileURL(folder).href] });
    assert.equal((await probe.can("self")).cwd, data_folder, folder);
    for (const name of ["diary.txt", ".ssh/id"]) await probe.cannot("read", { path: join(world.home, name) });
    await probe.cannot("read", { path: join(world.state, "plugyard.db") });
    await probe.client.close();
  }
});

test("the client's roots name the project where its folder does not, and reach the plugin first", async (t) => {
  const world = createWorld(t);
  const [shop] = twoProjects(world);
  await installProbe(world, { ...IN_PROJECT, permissions: [{ write: PROJECT }, { read: world.work }] });
  const roots = [pathToFileURL(shop).href];
  const capabilities = { experimental: { "example.test/panel": { size: 2 } } };

  const { cwd, client } = await (await session(world, "/", { roots, capabilities })).can("self");
  assert.equal(cwd, shop);
  assert.deepEqual(client, {
    name: "plugyard-tests",
    capabilities: { ...capabilities, roots: {} },
    roots: [{ uri: roots[0] }],
  });
  const without = await (await session(world, shop)).can("self");
  assert.deepEqual(
    without.client,
    { name: "plugyard-tests", capabilities: {} },
    "no grant is sent as a root",
  );
});

test("with full access, and from the command line, the project is the working folder too", async (t) => {
  const world = createWorld(t);
  const [shop, blog] = twoProjects(world);
  await world.install(probePlugin(world, { server: { ...IN_PROJECT.server, mode: "host" } }), FULL_ACCESS);
  assert.equal((await (await session(world, shop)).can("self")).cwd, shop);
  assert.equal(answerOf(await world.json(["call", "probe", "self"], { cwd: blog })).cwd, blog);
});

test("the project is a permission like any other", async (t) => {
  const world = createWorld(t);
  const [shop, blog] = twoProjects(world);
  await installProbe(world, { server: IN_PROJECT.server });
  const [inShop, inBlog] = [await session(world, shop), await session(world, blog)];

  await t.test("without it, the first touch asks, and can be allowed for that project alone", async () => {
    assert.match(await inShop.says("list", { path: "." }), /^\[\]Plugyard blocked `probe` from reading/);
    const [request] = await world.json(["blocked"]);
    assert.deepEqual([request.kind, request.target, request.project], ["read", PROJECT, shop]);
    await world.json(["blocked", "probe", "--project", shop]);
    assert.deepEqual(await inShop.can("list", { path: "." }), ["name.txt"]);
    await inBlog.cannot("read", { path: "name.txt" });
  });

  await t.test("it can be read-only, writable, or switched off", async () => {
    await world.json(["allow", "probe", "read", PROJECT]);
    assert.equal(await inBlog.can("read", { path: "name.txt" }), "blog");
    assert.match(await inBlog.cannot("write", { path: "new.txt" }), /Plugyard blocked `probe` from changing/);
    await world.json(["allow", "probe", "write", PROJECT]);
    await inBlog.can("write", { path: "new.txt" });
    await world.json(["revoke", "probe", "read", PROJECT]);
    for (const probe of [inShop, inBlog]) await probe.cannot("read", { path: "name.txt" });
  });
});

test("a plugin that cannot start without the project installs, and asks at its first call", async (t) => {
  const world = createWorld(t);
  const [shop] = twoProjects(world);
  const args = ["-c", `echo started >server.log && exec node ${variable("PLUGIN_ROOT")}/probe.mjs`];
  await installProbe(world, {
    server: { ...IN_PROJECT.server, command: "sh", args },
    requires: { node: ">=20" },
  });
  assert.deepEqual(await world.json(["blocked"]), []);

  const probe = await session(world, shop);
  assert.match(await probe.cannot("self"), /Plugyard blocked `probe` from changing .*server\.log/);
  await world.json(["blocked", "probe", "--project", PROJECT]);
  assert.equal(await probe.can("read", { path: "server.log" }), "started\n");
});

test("a protected file that is granted in every project is not made in one that lacks it", async (t) => {
  const world = createWorld(t);
  const [shop] = twoProjects(world);
  const permissions = ["", "/.git/config", "/.mcp.json"].map((part) => ({ write: PROJECT + part }));
  await installProbe(world, { ...IN_PROJECT, permissions });
  assert.deepEqual(await (await session(world, shop)).can("list", { path: "." }), ["name.txt"]);
});

test("a permission for part of the project follows no link out of it", async (t) => {
  const world = createWorld(t);
  const [shop, blog] = twoProjects(world);
  symlinkSync(blog, join(shop, "docs"));
  await installProbe(world, { ...IN_PROJECT, permissions: [{ read: `${PROJECT}/docs` }] });
  const probe = await session(world, shop);
  for (const path of ["docs/name.txt", join(blog, "name.txt")]) await probe.cannot("read", { path });
});

test("git in the project", async (t) => {
  const world = createWorld(t);
  const [shop, blog] = twoProjects(world);
  writeFiles(world.home, {
    ".gitconfig": `[user]\nname = Tester\nemail = home@example.test\n[core]\nexcludesFile = ~/.ignored
[http]\nextraHeader = Authorization: made-up\n[includeIf "gitdir:code/shop/"]\npath = ~/.work\n`,
    ".work": "[user]\nemail = work@example.test\n",
    ".ignored": "scratch.txt\n",
    ".git-credentials": "https://made-up@example.test\n",
  });
  const git = (cwd, ...args) => stdoutOf("git", args, { cwd, env: world.env });
  for (const project of [shop, blog]) await git(project, "init");
  await installProbe(world, IN_PROJECT);
  const commitIn = async (folder) => {
    writeFiles(folder, { "scratch.txt": "", "more.txt": folder });
    const probe = await session(world, folder);
    await probe.can("run", { argv: ["sh", "-c", "git add . && git commit -m More"] });
    return { probe, commit: await git(folder, "show", "--format=%an %ae", "--name-only") };
  };

  await t.test("has the user's identity and ignore rules, and no credentials", async () => {
    const { probe, commit } = await commitIn(shop);
    assert.equal(commit, "Tester work@example.test\n\nmore.txt\nname.txt\n");
    assert.match((await commitIn(blog)).commit, /home@example/);
    assert.doesNotMatch(await probe.can("run", { argv: ["git", "config", "--list"] }), /made-up/);
    await probe.cannot("read", { path: join(world.home, ".git-credentials") });
  });

  await t.test("commits in a worktree, whose git folder stays protected", async () => {
    const worktree = join(world.home, "code/fix");
    await git(shop, "worktree", "add", worktree);
    const { probe, commit } = await commitIn(worktree);
    assert.match(commit, /^Tester work@example/);
    for (const name of ["config", "hooks/pre-commit", "worktrees/fix/commondir", "worktrees/fix/gitdir"]) {
      assert.match(await probe.cannot("write", { path: join(shop, ".git", name) }), /EROFS/);
    }
    await probe.cannot("read", { path: join(shop, "name.txt") });
    const inMainCheckout = await probe.cannot("run", { argv: ["git", "-C", shop, "commit", "-am", "Gone"] });
    assert.ok(inMainCheckout.includes(`from reading ${shop}.`), "git would take its files for deleted");
  });

  await t.test("asks for another project whole, never for its git folder alone", async () => {
    await (await session(world, shop)).cannot("run", { argv: ["git", "-C", blog, "status"] });
    const targets = (await world.json(["blocked"])).map(({ target }) => target);
    assert.deepEqual(
      targets.filter((target) => target.startsWith(blog)),
      [blog],
    );
  });

  await t.test("commits in a submodule", async () => {
    await git(shop, "-c", "protocol.file.allow=always", "submodule", "add", blog, "theme");
    const { probe, commit } = await commitIn(join(shop, "theme"));
    assert.match(commit, /^Tester /);
    for (const name of ["config", "commondir", "hooks/pre-commit"]) {
      assert.match(await probe.cannot("write", { path: join(shop, ".git/modules/theme", name) }), /EROFS/);
    }
  });

  await t.test("gets no other repository by pointing at it", async () => {
    const loose = world.folder("loose");
    for (const target of [".git", ".git/worktrees/fix", ".git/modules/theme"]) {
      writeFileSync(join(loose, ".git"), `gitdir: ${join(shop, target)}\n`);
      await (await session(world, loose)).cannot("read", { path: join(shop, target, "HEAD") });
    }
  });
});
