// `limits`, and what each limit does to a call.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { installPeer, tool } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

test("limits", async (t) => {
  const world = createWorld(t);
  const tools = [tool("give", { outputSchema: { type: "object" } })];
  await installPeer(world, "peer", { tools, manifest: { server: { timeout: "2m", max_output_tokens: 10 } } });
  const client = await connectRaw(world);
  const limits = (...flags) => world.json(["limits", "peer", ...flags]);
  const long = `a${"😀".repeat(100)}`;

  await t.test("come from the manifest, and a wrong value changes none", async () => {
    const shown = await limits();
    assert.deepEqual([shown.timeout, shown.max_output_tokens, shown.overridden], ["2m", 10, []]);
    for (const wrong of [
      ["--timeout", "5"],
      ["--max-output-tokens", "0"],
      ["--sharing", "some"],
    ]) {
      const { code, stderr } = await world.run(["limits", "peer", "--idle-timeout", "1h", ...wrong]);
      assert.ok(code > 0 && stderr.includes(wrong[1]), stderr);
    }
    assert.deepEqual(await limits(), shown);
  });

  await t.test("an SDK that checks structured content accepts a cut result", async () => {
    const strict = await connect(world);
    await strict.listTools();
    const result = { content: [{ type: "text", text: long }], structuredContent: { long } };
    const cut = await strict.callTool({ name: "peer__give", arguments: { result } });
    assert.match(textOf(cut), /truncated/);
    assert.equal(cut.structuredContent, undefined);
  });

  await t.test("the user's values hold at once, and after a restart", async () => {
    await limits("--max-output-tokens", "none");
    assert.equal(await client.text("peer__echo", { message: long }), long);
    const chosen = await limits("--timeout", "1s");
    assert.match(await client.failure("peer__echo", { gate: "never" }), /within 1s/);
    await world.restartService();
    assert.deepEqual([await limits(), chosen.overridden.length], [chosen, 2]);
  });

  await t.test("`default` goes back to the manifest", async () => {
    const shown = await limits("--timeout", "default", "--max-output-tokens", "default");
    assert.deepEqual([shown.timeout, shown.max_output_tokens, shown.overridden], ["2m", 10, []]);
  });
});
