// A profile decides what its clients see, and what they can call.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "../support/world.mjs";
import { ERAS, installPeer, tool } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

const tools = [
  tool("look", { description: "Finds a recipe", annotations: { readOnlyHint: true } }),
  tool("burn", { description: "Destroys a recipe", annotations: { readOnlyHint: false } }),
];

test("a profile", async (t) => {
  const world = createWorld(t);
  const kitchen = await installPeer(world, "kitchen", { tools, manifest: { aliases: { torch: "burn" } } });
  const uri = "garden://map";
  const garden = await installPeer(world, "garden", {
    tools,
    instructions: "Mind the roses.",
    prompts: [{ name: "plant" }],
    resources: [{ name: "map", uri }],
  });
  const open = (name, options) => connectRaw(world, { args: ["--profile", name], ...options });
  const create = async (name, ...flags) => {
    await world.json(["profile", "create", name, ...flags]);
    return open(name);
  };
  const assertUnknown = async (client, name) =>
    assert.match((await client.error("tools/call", { name })).message, /Unknown tool/);

  await t.test("shows nothing of a plugin that it lacks", async () => {
    const starts = garden.starts();
    const client = await create("cook", "--plugin", "kitchen", "--hide", "kitchen/burn");
    const names = await client.toolNames();
    assert.ok(names.includes("kitchen__look") && !names.some((name) => /garden|burn/.test(name)), `${names}`);
    assert.equal(client.hello.result.instructions, undefined);
    for (const list of ["prompts", "resources"])
      assert.deepEqual(await client.result(`${list}/list`), { [list]: [] });
    for (const name of ["garden__look", "kitchen__burn", "kitchen__torch"]) await assertUnknown(client, name);
    await client.error("prompts/get", { name: "garden__plant" });
    for (const method of ["resources/read", "resources/subscribe"])
      await client.error(method, { uri: `plugyard://garden/${uri}` });
    assert.deepEqual([garden.starts(), kitchen.callsOf("burn")], [starts, []]);
    assert.equal((await world.json(["profile", "show", "cook"])).served.tool_count, names.length);
  });

  await t.test("changes under its clients, and only they are told", async () => {
    const [client, other] = [await open("cook"), await connectRaw(world)];
    await world.json(["profile", "set", "cook", "--unhide", "kitchen/burn"]);
    await client.untilNotices("tools/list_changed");
    assert.equal(await client.text("kitchen__burn"), "called burn");
    await world.json(["profile", "set", "cook", "--only", "kitchen/look"]);
    assert.deepEqual(await client.toolNames(), ["kitchen__look"]);
    await assertUnknown(client, "kitchen__burn");
    await other.toolNames();
    assert.deepEqual(other.notices("tools/list_changed"), []);
  });

  await t.test("that is removed or mistyped serves nothing, and says so", async () => {
    const client = await open("cook");
    assert.match((await open("cooks")).hello.error.message, /`cooks`.*`cook`/);
    await world.json(["profile", "remove", "cook"]);
    assert.match((await client.error("tools/call", { name: "kitchen__look" })).message, /no profile/);
  });

  await t.test("that is read-only has only the tools that say they are", async () => {
    const client = await create("careful", "--read-only");
    assert.deepEqual(await client.toolNames(), ["garden__look", "kitchen__look"]);
    assert.equal(await client.text("garden__look"), "called look");
    for (const name of ["garden__burn", "garden__echo"]) await assertUnknown(client, name);
  });

  await t.test("that is compact finds, describes and calls what it does not hide", async () => {
    const client = await create("small", "--compact", "--hide", "garden/burn");
    assert.deepEqual(
      await client.toolNames(),
      ["call_tool", "describe_tool", "search_tools"].map((name) => `plugyard__${name}`),
    );
    const found = await client.text("plugyard__search_tools", { query: "Destroys" });
    assert.equal(found, "kitchen__burn: Destroys a recipe");
    const described = await client.text("plugyard__describe_tool", { name: "kitchen__burn" });
    assert.deepEqual(JSON.parse(described), { ...tools[1], name: "kitchen__burn" });
    assert.equal(
      await client.text("plugyard__call_tool", { name: "kitchen__echo", arguments: { message: "hi" } }),
      "hi",
    );
    for (const name of ["garden__burn", "plugyard__call_tool"]) {
      for (const through of ["describe_tool", "call_tool"])
        assert.match(await client.failure(`plugyard__${through}`, { name }), /no tool/);
    }
    assert.deepEqual(garden.callsOf("burn"), []);
    await assertUnknown(await connectRaw(world), "plugyard__call_tool");
  });

  await t.test("that requires its plugins starts all, or undoes its starts and says why", async () => {
    const [attic, cellar] = [await installPeer(world, "attic"), await installPeer(world, "cellar")];
    const bystander = await connectRaw(world);
    const inUse = await bystander.identify("kitchen");
    await world.json(["profile", "create", "whole", "--required"]);
    // The last fails only once the others are up.
    cellar.set({ startGate: "go", revision: "2031-01-01" });
    const opening = open("whole");
    await world.untilState("attic", "running");
    cellar.open("go");
    assert.match(
      (await opening).hello.error.message,
      /`whole` needs all of its plugins.*`cellar`.*incompatible/,
    );
    assert.deepEqual([attic.processes(), await bystander.identify("kitchen")], [[], inUse]);

    cellar.set({ revision: ERAS.legacy });
    assert.ok((await open("whole", { revision: ERAS.modern })).hello.result);
    for (const peer of [attic, cellar, garden, kitchen]) assert.equal(peer.processes().length, 1, peer.name);
  });

  await t.test("can tell the model the state of its own plugins", async () => {
    const client = await create("aware", "--status-tool", "--plugin", "kitchen", "--plugin", "garden");
    await world.json(["disable", "garden"]);
    await client.identify("kitchen");
    const states = JSON.parse(await client.text("plugyard__status")).map(({ plugin, state }) => [
      plugin,
      state,
    ]);
    assert.deepEqual(states, [
      ["garden", "disabled"],
      ["kitchen", "running"],
    ]);
  });

  await t.test("outlasts the service, and its name cannot be taken twice", async () => {
    const profiles = await world.json(["profile", "list"]);
    assert.deepEqual(
      profiles.map(({ name }) => name),
      ["aware", "careful", "small", "whole"],
    );
    assert.match((await world.run(["profile", "create", "careful"])).stderr, /error:.*careful/);
    await world.restartService();
    assert.deepEqual(await world.json(["profile", "list"]), profiles);
  });
});
