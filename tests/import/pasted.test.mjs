// What people copy from a README: snippets, command lines and install links.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "../support/world.mjs";
import {
  launchOf,
  localEntry,
  onlyPlugin,
  received,
  reviewOffline,
  reviewPasted,
} from "./support/sources.mjs";

test("a snippet, a command line and an install link are read as an argument or from standard input", async (t) => {
  const world = createWorld(t);
  const entry = JSON.stringify({ command: "npx", args: ["notes"] });
  for (const text of [
    `"notes": ${entry},`,
    "claude mcp add notes -- npx notes",
    `cursor://anysphere.cursor-deeplink/mcp/install?name=notes&config=${btoa(entry)}`,
  ]) {
    for (const review of [await reviewOffline(world, text), await reviewPasted(world, text)]) {
      assert.equal(launchOf(onlyPlugin(review)), "npx notes", text);
    }
  }
  const { text } = await world.fails("invalid-manifest", ["review", "--offline", "npx notes | tee log"]);
  assert.match(text, /several commands/);
});

test("a pasted snippet installs under the digest of its review", async (t) => {
  const world = createWorld(t);
  const snippet = (word) => JSON.stringify({ mcpServers: { notes: localEntry(world, { args: [word] }) } });
  const input = snippet("first");
  const { digest } = await world.review("-", [], { input });
  await world.fails("source-changed", ["install", "-", "--approve", digest], { input: snippet("second") });
  await world.restartService();
  await world.json(["install", "-", "--approve", digest], { input });
  assert.equal((await received(world, "notes")).args.at(-1), "first");
});
