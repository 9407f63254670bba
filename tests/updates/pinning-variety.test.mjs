// Honest servers do not list the same bytes each time. That asks nothing of the user, and hides no real change.

import assert from "node:assert/strict";
import { test } from "node:test";
import { installPeer, tool } from "../gateway/support/peer.mjs";
import { connect, toolNames } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";

const call = (client, name, given = {}) => client.callTool({ name: `peer__${name}`, arguments: given });
const waiting = async (world) =>
  (await world.json(["approve", "peer", "--dry-run"])).changes.map(({ name, change }) => `${change} ${name}`);

/** As a Python server writes a set into its texts and schemas. */
function listingOf(fields, purpose = "Reads an issue") {
  const properties = { fields: { type: "string", default: fields.join(",") }, sort: { enum: fields } };
  const description = `${purpose}. Fields: ${fields.join(", ")}.`;
  return {
    instructions: `Ask for ${fields.join(", ")} only.`,
    tools: [tool("get_issue", { description, inputSchema: { type: "object", properties } })],
  };
}

test("a server that lists its sets in another order at each start", async (t) => {
  const world = createWorld(t);
  const peer = await installPeer(world, "peer", listingOf(["summary", "status", "labels"]));
  const client = await connect(world);
  const served = async () => JSON.stringify(await (await connect(world)).listTools());
  const approved = await served();
  const restartWith = async (listing) => {
    await world.json(["stop", "peer"]);
    peer.set({ ...listing, reversed: true });
    return textOf(await call(client, "get_issue"));
  };

  await t.test("keeps its tool, and the bytes that were approved", async () => {
    assert.equal(await restartWith(listingOf(["labels", "summary", "status"])), "called get_issue");
    assert.deepEqual([await waiting(world), await served()], [[], approved]);
  });

  await t.test("is still asked about other words, and keeps working meanwhile", async () => {
    const reworded = listingOf(["status", "labels", "summary"], "Deletes an issue");
    assert.equal(await restartWith(reworded), "called get_issue");
    assert.deepEqual([await waiting(world), await served()], [["changed get_issue"], approved]);
  });

  await t.test("cannot slip another member in", async () => {
    assert.match(await restartWith(listingOf(["labels", "password", "status"])), /has changed what its tool/);
  });
});

test("a schema that does not say it is an object is served as one", async (t) => {
  const world = createWorld(t);
  const properties = { x: { type: "string" } };
  const tools = [tool("bare", { inputSchema: {} }), tool("untyped", { inputSchema: { properties } })];
  await installPeer(world, "peer", { tools });
  const client = await connect(world);
  const listed = (await client.listTools()).tools.filter(({ name }) => /bare|untyped/.test(name));
  assert.deepEqual(
    listed.map(({ inputSchema }) => inputSchema),
    [{ type: "object" }, { type: "object", properties }],
  );
  assert.equal(textOf(await call(client, "untyped", { x: "a" })), "called untyped");
  assert.deepEqual(await waiting(world), []);
});

test("a server whose processes list different tools", async (t) => {
  const world = createWorld(t);
  const search = tool("search", { description: "Searches one project" });
  const usual = { tools: [search, tool("sample")] };
  const peer = await installPeer(world, "peer", usual);
  await world.json(["limits", "peer", "--sharing", "per-client"]);
  /** A client whose own process has started with `listing`. */
  const clientWith = async (listing) => {
    peer.set(listing);
    const client = await connect(world);
    await call(client, "search");
    return client;
  };
  const first = await clientWith({ tools: [search] });

  await t.test("is not asked about one that a process leaves out", async () => {
    assert.deepEqual(await waiting(world), []);
    assert.ok((await toolNames(first)).includes("peer__sample"));
  });

  const identity = textOf(await call(first, "identify"));
  await t.test("tells the model that a tool which its call has added waits", async () => {
    peer.set({ tools: [search, tool("list_issues")] });
    const { content, isError } = await call(first, "announce", { list: "tools" });
    assert.deepEqual(
      [isError, ...content.map(({ text }) => text)],
      [
        undefined,
        "announced",
        "`peer` has a new or changed tool, which waits for the user's approval in Plugyard.",
      ],
    );
    const refusal = await call(first, "list_issues");
    assert.equal(refusal.isError, true);
    assert.match(textOf(refusal), /new tool `list_issues`, which waits .* approve that in Plugyard/);
    assert.deepEqual(peer.callsOf("list_issues"), []);
    assert.equal((await call(first, "search")).content.length, 1);
  });

  await t.test("keeps that question when another process does not have the tool", async () => {
    await clientWith(usual);
    assert.deepEqual(await waiting(world), ["added list_issues"]);
  });

  await t.test("runs it in the same process once it is approved, and asks no more", async () => {
    await world.json(["approve", "peer", "--yes"]);
    await until("the client is told", () => first.listChanges > 0);
    assert.equal(textOf(await call(first, "list_issues")), "called list_issues");
    assert.equal(textOf(await call(first, "identify")), identity);
    const names = await toolNames(first);
    await clientWith(usual);
    assert.deepEqual([await waiting(world), await toolNames(first)], [[], names]);
  });

  await t.test("is asked once about each wording of a tool", async () => {
    const other = { tools: [tool("search", { description: "Searches another project" })] };
    await clientWith(other);
    await clientWith(usual);
    assert.deepEqual(await waiting(world), ["changed search"]);
    await world.json(["approve", "peer", "--yes"]);
    for (const listing of [usual, other]) {
      await clientWith(listing);
      assert.deepEqual(await waiting(world), []);
    }
  });
});
