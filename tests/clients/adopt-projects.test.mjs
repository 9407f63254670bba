// The servers in projects' own files, some of which a team shares through git.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { APPROVE_UNTRUSTED, createWorld } from "../support/world.mjs";
import { addClient, assertLeadsTo, assertServes, statusOf } from "./support/entries.mjs";
import { fileOf, readConfig, textIn, writeConfig, writeEntries } from "./support/formats.mjs";
import { git, textOfFile, track, writeProject } from "./support/projects.mjs";
import { adopt, assertAdopts, localServer, undo } from "./support/servers.mjs";

test("project files are found", async (t) => {
  const world = createWorld(t);
  const server = (name) => ({ [name]: localServer(world, name) });
  const [shop, blog] = [world.folder("shop"), world.folder("my blog")];
  writeProject(world.work, { ".mcp.json": { mcpServers: server("here") } });
  writeProject(shop, {
    ".mcp.json": { mcpServers: { ...server("orders"), ...server("declined") } },
    ".claude/settings.local.json": { disabledMcpjsonServers: ["declined"] },
  });
  writeProject(blog, {
    ".vscode/mcp.json": { servers: server("posts") },
    ".cursor/mcp.json": { mcpServers: server("drafts") },
  });
  writeConfig(world, "claude-code", { projects: { [shop]: {}, [join(world.root, "deleted")]: {} } });
  writeEntries(world, "cursor", {});
  writeProject(world.home, {
    ".config/Code/User/workspaceStorage/1a/workspace.json": { folder: pathToFileURL(blog).href },
  });
  const original = textOfFile(blog, ".vscode/mcp.json");

  await t.test("in the current folder, and in the projects that clients have had open", async () => {
    assert.deepEqual((await statusOf(world, "claude-code")).direct, ["here", "orders"]);
    const { plugins, skipped } = await world.json(["adopt", "--dry-run"]);
    const projects = Object.fromEntries(plugins.map(({ name, found_in }) => [name, found_in[0].project]));
    assert.deepEqual(projects, { here: world.work, orders: shop, drafts: blog, posts: blog });
    assert.deepEqual(
      skipped.map(({ name, code }) => [name, code]),
      [["declined", null]],
    );
  });

  await t.test("and rewired in place, until that is undone", async () => {
    await assertAdopts(world, ["posts"], ["--client", "vscode"]);
    const { posts } = readConfig(join(blog, ".vscode/mcp.json")).servers;
    assertLeadsTo(world, posts, "posts");
    await assertServes(world, posts);
    const { findings } = await world.json(["doctor"]);
    assert.equal(findings.find(({ subject }) => subject === "posts").severity, "ok");
    await undo(world);
    assert.equal(textOfFile(blog, ".vscode/mcp.json"), original);
  });

  await t.test("or named with --file, which looks nowhere else", async () => {
    writeProject(world.work, { "odd.json": { servers: server("odd") }, "empty.json": {} });
    const { edits } = await assertAdopts(world, ["odd"], ["--file", "odd.json"]);
    assert.deepEqual([edits.files[0].client, edits.files[0].file], ["vscode", join(world.work, "odd.json")]);
    await world.fails("source-not-found", ["adopt", "--dry-run", "--file", "absent.json"]);
    await world.fails("client-config", ["adopt", "--dry-run", "--file", "empty.json"]);
  });
});

test("a file that git tracks is never written", async (t) => {
  const world = createWorld(t);
  const files = {
    ".mcp.json": { mcpServers: { team: localServer(world, "team") } },
    ".cursor/mcp.json": { mcpServers: { shared: localServer(world, "shared") } },
    ".vscode/mcp.json": { servers: { mine: localServer(world, "mine") } },
  };
  writeProject(world.work, files);
  await track(world, world.work, ".mcp.json", ".cursor/mcp.json");
  const trace = join(world.root, "monitor-ran");
  const changed = () => git(world, world.work, "-c", "core.fsmonitor=false", "diff", "--name-only");
  await git(world, world.work, "config", "core.fsmonitor", `touch ${trace}`);
  const own = writeConfig(world, "claude-code", { projects: { [world.work]: { allowedTools: [] } } });

  await t.test(
    "Claude Code gets an entry of the user's own, and another client is told why not",
    async () => {
      const { outcomes, skipped, edits, code } = await adopt(world);
      assert.deepEqual([outcomes, code], [{ team: "adopted", mine: "adopted" }, 1]);
      assert.deepEqual([skipped.length, skipped[0].name], [1, "shared"]);
      assert.match(`${skipped[0].reason} ${skipped[0].hint}`, /Git tracks .*teammate.*your own settings/);
      assert.match(edits.notes.join("\n"), /Do not commit .*\.vscode\/mcp\.json/);
      assert.equal((await changed()).trim(), "");
      const { team } = readConfig(fileOf(world, "claude-code")).projects[world.work].mcpServers;
      assertLeadsTo(world, team, "team");
      await assertServes(world, team);
      assert.equal(existsSync(trace), false, "a program that the repository names was run");
    },
  );

  await t.test("neither is offered again, and undoing takes the user's entry away", async () => {
    await assertAdopts(world, [], ["--client", "claude-code"]);
    for (const id of ["claude-code", "cursor"]) assert.deepEqual((await statusOf(world, id)).direct, []);
    await undo(world);
    assert.equal(textIn(world, "claude-code"), own);
  });

  await t.test("nor by `client add`, nor when git began to track it after the review", async () => {
    await world.fails("client-config", ["client", "add", "cursor", "--yes", "--file", ".cursor/mcp.json"]);
    const { digest } = await world.json(["adopt", "--dry-run", "--client", "vscode"]);
    await git(world, world.work, "-c", "core.fsmonitor=false", "add", ".vscode/mcp.json");
    const { code, stdout } = await world.run(["adopt", "--approve", digest]);
    assert.deepEqual([code, /Git tracks/.test(stdout), (await changed()).trim()], [1, true, ""]);
  });

  await t.test("but the user's own settings may be in a repository of theirs", async () => {
    writeEntries(world, "zed", { dotted: localServer(world, "dotted") });
    await track(world, world.home, fileOf(world, "zed"));
    await assertAdopts(world, ["dotted"], ["--client", "zed"]);
    await addClient(world, "zed", "--file", fileOf(world, "zed"));
  });
});

test("half a surrogate pair hides no server, and stays as it was written", async (t) => {
  const world = createWorld(t);
  const cut = { ...localServer(world, "cut"), note: "cut \ud83d" };
  const original = writeConfig(world, "claude-code", { history: ["\udc00"], mcpServers: { cut } });
  assert.deepEqual((await statusOf(world, "claude-code")).direct, ["cut"]);
  assert.equal((await world.run(["adopt", ...APPROVE_UNTRUSTED])).code, 0);
  const { history, mcpServers } = JSON.parse(textIn(world, "claude-code"));
  assertLeadsTo(world, mcpServers.cut, "cut");
  assert.deepEqual([history, mcpServers.cut.note], [["\udc00"], cut.note]);
  await undo(world);
  assert.equal(textIn(world, "claude-code"), original);
});
