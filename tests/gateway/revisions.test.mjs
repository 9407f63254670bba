// Each revision of the protocol, on either side.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { ERAS, installPeer, tool } from "./support/peer.mjs";
import { connectRaw, META } from "./support/raw.mjs";

const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", ERAS.legacy, ERAS.modern];

test("revisions", async (t) => {
  const world = createWorld(t);
  const clients = {};
  const tools = [tool("numbers", { outputSchema: { type: "array" } })];
  for (const revision of REVISIONS) await installPeer(world, `of-${revision}`, { revision, tools });
  for (const revision of REVISIONS) clients[revision] = await connectRaw(world, { revision });
  const newest = `of-${ERAS.modern}`;

  await t.test("a client of each reaches a plugin of each", async () => {
    for (const [own, client] of Object.entries(clients)) {
      const { protocolVersion, supportedVersions } = client.hello.result;
      assert.equal(protocolVersion ?? supportedVersions[0], own);
      for (const message of REVISIONS)
        assert.equal(await client.text(`of-${message}__echo`, { message }), message);
    }
  });

  await t.test("structured content that is no object reaches only a modern client", async () => {
    const result = { content: [{ type: "text", text: "[1]" }], structuredContent: [1] };
    const seenBy = async (client) => [
      (await client.result("tools/list")).tools.find(({ name }) => name === `${newest}__numbers`)
        .outputSchema,
      (await client.call(`${newest}__give`, { result })).structuredContent,
    ];
    assert.deepEqual(await seenBy(clients[ERAS.modern]), [{ type: "array" }, [1]]);
    assert.deepEqual(await seenBy(clients[ERAS.legacy]), [undefined, undefined]);
  });

  await t.test("a batch is answered as one", async () => {
    const client = clients["2025-03-26"];
    client.send([
      { id: "call", method: "tools/call", params: { name: `${newest}__echo`, arguments: { message: "hi" } } },
      { method: "notifications/roots/list_changed" },
      { id: "ping", method: "ping" },
      { id: "unknown", method: "no/such" },
    ]);
    const answers = await until("it is answered", () => client.received.find(Array.isArray));
    const byId = Object.fromEntries(answers.map(({ id, result, error }) => [id, result ?? error.code]));
    assert.deepEqual(byId, { call: { content: [{ type: "text", text: "hi" }] }, ping: {}, unknown: -32601 });
  });

  await t.test("a modern client gets cache hints, and no log that it did not ask for", async () => {
    const client = clients[ERAS.modern];
    const { resultType, ttlMs, cacheScope, _meta } = await client.result("tools/list");
    assert.deepEqual([resultType, typeof ttlMs, cacheScope], ["complete", "number", "private"]);
    assert.match(_meta[`${META}serverInfo`].name, /plugyard/i);
    await client.call(`of-${ERAS.legacy}__log`, { levels: ["emergency"], data: "unasked" });
    assert.deepEqual(client.notices("message"), []);
  });

  await t.test("a client of an unknown revision learns which there are", async () => {
    const { error } = (await connectRaw(world, { revision: "2031-01-01" })).hello;
    assert.deepEqual([error.code, error.data.supported], [-32022, REVISIONS.toReversed()]);
    assert.equal(
      (await connectRaw(world, { revision: "2023-01-01" })).hello.result.protocolVersion,
      ERAS.legacy,
    );
  });
});
