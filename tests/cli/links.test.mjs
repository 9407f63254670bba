// `plugyard://install` links.

import assert from "node:assert/strict";
import { basename, dirname } from "node:path";
import { test } from "node:test";
import { fixturePlugin } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";

const link = (query) => `plugyard://install?${new URLSearchParams(query)}`;
const review = (world, query) => world.review(link(query), ["--offline"]);

test("a link leads to the same review as what it names", async (t) => {
  const world = createWorld(t);
  for (const source of ["memory", "npm:some-server@1.2.3", "https://mcp.example.test/mcp"]) {
    assert.equal(
      (await review(world, { source })).digest,
      (await world.review(source, ["--offline"])).digest,
    );
  }
});

test("a link may hold an entry, whose key becomes a secret", async (t) => {
  const key = `ghp_${"a1B2".repeat(9)}`;
  const entry = { command: "npx", args: ["-y", "some-server"], env: { GITHUB_TOKEN: key } };
  const config = Buffer.from(JSON.stringify(entry)).toString("base64url");
  const plan = await review(createWorld(t), { name: "inline", config });
  assert.deepEqual([plan.name, plan.signature, plan.config[0].secret], ["inline", "unsigned", true]);
  assert.ok(!JSON.stringify(plan).includes(key));
});

test("a link cannot name anything on this computer", async (t) => {
  const world = createWorld(t);
  const folder = fixturePlugin(world);
  const name = basename(folder);
  for (const source of [folder, `file://${folder}`, name, `./${name}`, "~", link({ source: "memory" })]) {
    await world.fails("source-not-found", ["review", link({ source })], { cwd: dirname(folder) });
  }
});

test("a malformed link gets a next step", async (t) => {
  const world = createWorld(t);
  const malformed = ["", "//install", "//remove?source=memory", "//install?source=time&source=memory"];
  for (const rest of malformed) await world.fails("source-not-found", ["review", `plugyard:${rest}`]);
  await world.fails("invalid-manifest", ["review", link({ name: "damaged", config: "!!" })]);
});
