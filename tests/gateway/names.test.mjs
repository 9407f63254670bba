// What tools are called, and which are left out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "../support/world.mjs";
import { installPeer, tool } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

test("tool names", async (t) => {
  const world = createWorld(t);
  const long = "a".repeat(120);
  const awkward = [
    "read.file",
    "read_file",
    "read/file",
    "with space",
    "文字",
    "漢字",
    `${long}1`,
    `${long}2`,
    "a__b",
  ];
  const longest = "p".repeat(32);
  await installPeer(world, longest, { tools: awkward.map((name) => tool(name, { description: name })) });
  const broken = [
    { name: "schemaless" },
    tool("mistyped", { inputSchema: { type: "object", properties: { when: { type: "date" } } } }),
    tool("twice"),
    tool("twice"),
  ];
  const manifest = { aliases: { say: "echo" }, deprecated: { repeat: "echo" } };
  await installPeer(world, "peer", { tools: broken, manifest });
  const client = await connectRaw(world);

  await t.test("are unique and fit every client, and each leads to its tool", async () => {
    const { tools } = await client.result("tools/list");
    assert.equal(new Set(tools.map(({ name }) => name)).size, tools.length);
    for (const { name } of tools) assert.match(`mcp__plugyard__${name}`, /^[\w-]{1,64}$/);
    for (const own of awkward) {
      const { name } = tools.find(({ description }) => description === own);
      assert.ok(name.startsWith(`${longest}__`), name);
      assert.equal(await client.text(name), `called ${own}`);
    }
  });

  await t.test("pass unchanged with --plugin", async () => {
    const direct = await connectRaw(world, { args: ["--plugin", longest] });
    assert.ok((await direct.toolNames()).includes("read/file"));
    assert.equal(await direct.text("read/file"), "called read/file");
  });

  await t.test("a malformed tool is left out alone, and the user sees why", async () => {
    const names = (await client.toolNames()).filter((name) => /schemaless|mistyped|twice/.test(name));
    assert.deepEqual(names, ["peer__twice"]);
    const reason = /mistyped.*inputSchema\.properties\.when\.type/;
    const { attention } = await world.json(["show", "peer"]);
    assert.deepEqual(
      attention.map(({ kind }) => kind),
      Array(3).fill("dropped-tool"),
    );
    for (const command of [["tools", "peer"], ["show", "peer"], ["doctor"]]) {
      assert.match((await world.run(command)).stdout, reason, command[0]);
    }
    assert.match((await world.fails("tool-not-found", ["call", "peer", "mistyped"])).hint, /left out/);
  });

  await t.test("a manifest's other names work unlisted, the deprecated one with a warning", async () => {
    assert.deepEqual(
      (await client.toolNames()).filter((name) => /say|repeat/.test(name)),
      [],
    );
    assert.equal(await client.text("peer__say", { message: "hi" }), "hi");
    assert.match(await client.text("peer__repeat", { message: "hi" }), /^hi.*deprecated.*peer__echo/s);
  });

  await t.test("the user's alias is listed in place of the name, until it is taken back", async () => {
    const listed = async () => (await client.toolNames()).filter((name) => /^peer__(echo|shout)$/.test(name));
    await world.json(["tools", "peer", "--alias", "echo=shout"]);
    assert.deepEqual(await listed(), ["peer__shout"]);
    for (const name of ["peer__shout", "peer__echo"])
      assert.equal(await client.text(name, { message: "hi" }), "hi");
    for (const alias of ["give=shout", "give=crash", "give=no good"]) {
      assert.notEqual((await world.run(["tools", "peer", "--alias", alias])).code, 0, alias);
    }
    await world.json(["tools", "peer", "--alias", "echo="]);
    assert.deepEqual(await listed(), ["peer__echo"]);
  });

  await t.test("ls shows the user's alias, and ls and cat take it", async () => {
    await world.json(["tools", "peer", "--alias", "echo=shout"]);
    assert.match((await world.run(["ls", "/peer/tools"])).stdout, /^\/peer\/tools\/echo +as shout/m);
    for (const path of ["/peer/tools/echo", "/peer/tools/shout"]) {
      const [{ name, alias }] = await world.json(["ls", path]);
      assert.deepEqual([name, alias, (await world.json(["cat", path])).name], ["echo", "shout", "echo"]);
    }
    assert.match((await world.fails("not-found", ["cat", "/peer/tools/shuot"])).hint, /shout/);
  });

  await t.test("a tool that is switched off answers to none of its names", async () => {
    await world.json(["tools", "peer", "--alias", "echo=shout", "--disable", "echo"]);
    for (const name of ["echo", "shout", "say", "repeat"]) {
      assert.equal((await client.error("tools/call", { name: `peer__${name}` })).code, -32602, name);
    }
    await world.fails("disabled", ["call", "peer", "echo"]);
  });
});
