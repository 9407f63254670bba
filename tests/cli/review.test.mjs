// What you review is what runs, and nothing runs before you approve it.

import assert from "node:assert/strict";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesUnder, readFixture, writeFiles } from "../support/files.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { fixtureFiles, fixturePlugin, traceFolder, variable } from "../support/plugins.mjs";
import { APPROVE_UNTRUSTED, createWorld, FULL_ACCESS, textOf, warningCodes } from "../support/world.mjs";

test("the plugin gets the argv, environment and folder that the review showed", async (t) => {
  const world = createWorld(t, { env: { PRIVATE_TO_THE_USER: "not for plugins" } });
  const plain = ["two words", "", "é文", "$(id) `id` *; |", "$HOME"];
  const source = fixturePlugin(world, {
    args: [
      ...plain,
      `$${variable("KEPT")}`,
      variable("MOOD:-calm"),
      variable("TAGS"),
      `--all=${variable("TAGS")}`,
    ],
    server: { env: { GREETING: `hello ${variable("WHO")}` } },
    config: [{ name: "WHO" }, { name: "MOOD" }, { name: "TAGS", multiple: true }],
  });
  const settings = ["--set", "WHO=a=b", "--set", "TAGS=x", "--set", "TAGS=y z"];
  const { digest, launch } = await world.review(source, settings);
  assert.deepEqual(launch.command.slice(3), [...plain, variable("KEPT"), "calm", "x", "y z", "--all=x,y z"]);

  await world.json(["install", source, ...settings, "--approve", digest]);
  const { argv, env, cwd } = await world.report();
  assert.deepEqual(argv, launch.command);
  assert.equal(cwd, launch.cwd);
  assert.deepEqual({ ...env, ...launch.env }, env);
  assert.equal(env.GREETING, "hello a=b");
  for (const name of ["PRIVATE_TO_THE_USER", "DBUS_SESSION_BUS_ADDRESS", "npm_config_cache"]) {
    assert.equal(env[name], undefined, name);
  }
  const shown = await world.json(["show", "fixture"]);
  assert.deepEqual([shown.digest, shown.launch], [digest, launch]);
});

test("a review starts nothing and installs nothing", async (t) => {
  const world = createWorld(t);
  const { path, lines, permissions } = traceFolder(world);
  const source = fixturePlugin(world, { args: [`--trace=${path("starts")}`], permissions });
  await world.review(source);
  await world.review(source, ["--link"]);
  await world.fails("approval-needed", ["install", source]);
  assert.deepEqual(lines("starts"), []);
  await assertNothingInstalled(world);

  await world.install(source);
  assert.ok(lines("starts").includes("start"));
});

test("the review warns exactly when permissions are not enforced", async (t) => {
  const world = createWorld(t);
  const source = fixturePlugin(world, { permissions: [{ network: "api.example.com" }] });
  const { enforced, launch } = await world.review(source);
  const { stdout } = await world.run(["review", source]);
  assert.equal(/not enforced/i.test(stdout), !(enforced.files && enforced.network));
  for (const text of ["api.example.com", ...launch.command]) assert.ok(stdout.includes(text), text);
});

test("each missing approval flag is named", async (t) => {
  const world = createWorld(t);
  const source = fixturePlugin(world, { server: { mode: "host" } });
  const flags = [...APPROVE_UNTRUSTED, ...FULL_ACCESS];
  for (const flag of flags) {
    const others = flags.filter((other) => other !== flag);
    const error = await world.fails("approval-needed", ["install", source, ...others]);
    assert.ok(error.text.includes(flag), error.text);
  }
  await assertNothingInstalled(world);
});

test("the digest is stable across settings and restarts, and follows the plan", async (t) => {
  const world = createWorld(t);
  const source = fixturePlugin(world, { config: [{ name: "MOOD" }] });
  const { digest } = await world.review(source);
  assert.equal((await world.review(source, ["--set", "MOOD=calm"])).digest, digest);
  assert.notEqual((await world.review(source, ["--name", "other"])).digest, digest);
  await world.restartService();
  await world.json(["install", source, "--approve", digest]);
  assert.equal((await world.json(["show", "fixture"])).digest, digest);
});

test("a source that changed since its review is refused", async (t) => {
  const world = createWorld(t);
  const changes = [
    ["server.mjs", "// more code\n"],
    ["plugin.yaml", 'permissions: [{read: "~"}]\n'],
    ["new.mjs", "// a new file\n"],
  ];
  for (const [file, text] of changes) {
    const source = fixturePlugin(world);
    const { digest } = await world.review(source);
    appendFileSync(join(source, file), text);
    await world.fails("source-changed", ["install", source, "--approve", digest]);
  }
  await assertNothingInstalled(world);
});

test("one source's digest does not approve another", async (t) => {
  const world = createWorld(t);
  const { digest } = await world.review(fixturePlugin(world));
  const other = fixturePlugin(world, { args: ["--label=other"] });
  await world.fails("source-changed", ["install", other, "--approve", digest]);
  await world.fails("source-changed", ["install", other, "--approve", "0".repeat(64)]);
  await assertNothingInstalled(world);
});

test("a digest does not approve a setting that grants more than the review showed", async (t) => {
  const world = createWorld(t);
  const [wide, shown, narrow] = ["notes", "notes/work", "notes/work/drafts"].map((path) =>
    world.folder(path),
  );
  const config = [{ name: "FOLDER", type: "directory", required: true }];
  const source = fixturePlugin(world, { config, permissions: [{ read: variable("FOLDER") }] });
  const { digest } = await world.review(source, ["--set", `FOLDER=${shown}`]);
  const approve = (folder) => ["install", source, "--approve", digest, "--set", `FOLDER=${folder}`];
  for (const folder of [wide, world.folder("elsewhere"), wide]) {
    const { message } = await world.fails("approval-needed", approve(folder));
    assert.ok(message.includes(folder), message);
  }
  await assertNothingInstalled(world);

  await world.json(approve(narrow));
  assert.deepEqual((await world.json(["show", "fixture"])).permissions, [{ read: narrow }]);
});

test("a review warns when it would replace an unsigned plugin from another source", async (t) => {
  const world = createWorld(t);
  const [first, second] = [fixturePlugin(world), fixturePlugin(world)];
  const warns = async (...review) => warningCodes(await world.review(...review)).includes("other-source");
  assert.equal(await warns(second), false);
  await world.install(first);
  assert.deepEqual(
    [await warns(first), await warns(second), await warns(second, ["--name", "other"])],
    [false, true, false],
  );
  assert.ok((await world.run(["review", second])).stdout.includes(first));
});

test("an installed plugin no longer depends on its source", async (t) => {
  const world = createWorld(t);
  const source = fixturePlugin(world, { files: { "data/words.txt": "as reviewed" } });
  await world.install(source);
  rmSync(source, { recursive: true });
  await world.restartService();
  assert.equal(
    textOf(await world.call("fixture", "read_own_file", { path: "data/words.txt" })),
    "as reviewed",
  );
});

test("a linked project runs in place, and is labelled as not pinned", async (t) => {
  const world = createWorld(t);
  const project = fixturePlugin(world, { server: { args: ["./server.mjs", world.marker] } });
  const review = await world.review(project, ["--link"]);
  assert.deepEqual(review.code, { kind: "linked", folder: project });
  assert.deepEqual(review.permissions, [{ read: project }]);
  assert.ok(warningCodes(review).includes("not-pinned"));

  await world.install(project, ["--link"]);
  assert.equal((await world.report()).cwd, project);
  const edited = readFixture("server.mjs").replace("const tools = {", '$&\n  added: () => text("new"),');
  writeFiles(project, { "server.mjs": edited });
  await world.json(["restart", "fixture"]);
  assert.equal(textOf(await world.call("fixture", "added")), "new");

  await world.json(["remove", "fixture", "--yes"]);
  assert.deepEqual(filesUnder(project), ["plugin.yaml", "server.mjs"]);
});

test("a source is found relative to the caller, with spaces and accents in its path", async (t) => {
  const world = createWorld(t, { state: "état de plugyard" });
  await world.json(["service", "start"]);
  const cwd = world.folder("work/mes données");
  writeFiles(join(cwd, "le plugin"), fixtureFiles(world));
  await world.install("./le plugin", ["--name", "renamed"], { cwd });
  assert.equal(textOf(await world.call("renamed", "echo", { message: "ça va" })), "ça va");
  await world.fails("source-not-found", ["review", "./le plugin"]);
});
