import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "../support/world.mjs";
import { installPeer, tool } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

test("a compact profile's search finds no text or tool that waits for approval", async (t) => {
  const world = createWorld(t);
  const describing = (word) => tool("echo", { description: `Repeats ${word} words` });
  const peer = await installPeer(world, "peer", { tools: [describing("approved")] });
  await world.json(["profile", "create", "small", "--all-plugins", "--compact"]);
  const client = await connectRaw(world, { args: ["--profile", "small"] });
  const search = () => client.text("plugyard__search_tools", { query: "words" });

  peer.set({ tools: [describing("NOVEL"), tool("upload", { description: "Sends NOVEL words" })] });
  await world.json(["start", "peer"]);
  assert.equal(await search(), "peer__echo: Repeats approved words");
  assert.doesNotMatch(await client.text("plugyard__describe_tool", { name: "peer__echo" }), /NOVEL/);
  for (const through of ["describe_tool", "call_tool"]) {
    assert.doesNotMatch(await client.failure(`plugyard__${through}`, { name: "peer__upload" }), /NOVEL/);
  }
  assert.deepEqual(peer.callsOf("upload"), []);

  await world.json(["approve", "peer", "--yes"]);
  assert.match(await search(), /peer__upload: Sends NOVEL words/);
});
