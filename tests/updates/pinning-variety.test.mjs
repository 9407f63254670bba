// A server with a process for each client may list other tools in each. `mcp/pinned.rs` has the table of cases.

import assert from "node:assert/strict";
import { test } from "node:test";
import { installPeer, tool } from "../gateway/support/peer.mjs";
import { connect, toolNames } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";

const call = (client, name, given = {}) => client.callTool({ name: `peer__${name}`, arguments: given });
const waiting = async (world) =>
  (await world.json(["approve", "peer", "--dry-run"])).changes.map(({ name, change }) => `${change} ${name}`);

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

  await t.test("runs it in the same process once it is approved, and asks no more", async () => {
    await world.json(["approve", "peer", "--yes"]);
    await until("the client is told", () => first.listChanges > 0);
    assert.equal(textOf(await call(first, "list_issues")), "called list_issues");
    assert.equal(textOf(await call(first, "identify")), identity);
    const names = await toolNames(first);
    await clientWith(usual);
    assert.deepEqual([await waiting(world), await toolNames(first)], [[], names]);
  });
});
