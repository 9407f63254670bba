// Broken and oversized sources give an error that says where and why, and the service lives on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { zip } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { bundleFiles } from "./support/bundles.mjs";
import { onlyPlugin, reviewOffline, writeSource } from "./support/sources.mjs";

const ENTRY = { command: "npx", args: ["notes"] };
const MEBIBYTE = 1024 * 1024;

test("a broken source", async (t) => {
  const world = createWorld(t);
  const { pid } = await world.json(["service", "start"]);
  const cases = [
    [
      "JSON that ends early",
      "invalid-manifest",
      /:[23]:\d+.*JSON/,
      '{"mcpServers": {\n"a": {"command": "npx"',
    ],
    ["no servers", "invalid-manifest", /no MCP server/, '{"mcpServers": {}}'],
    ["some other JSON", "invalid-manifest", /manifest|MCP server/, '{"compilerOptions": {"strict": true}}'],
    ["deep nesting", "over-limit", /nested/, `{"mcpServers": ${"[".repeat(100_000)}`],
  ];
  for (const [label, code, reason, input] of cases) {
    await t.test(label, async () => {
      for (const source of [writeSource(world, input), "-"]) {
        assert.match((await world.fails(code, ["review", "--offline", source], { input })).message, reason);
      }
    });
  }
  await t.test("bytes that are no text, and half a bundle", async () => {
    const bundle = zip(bundleFiles(world));
    for (const bytes of [
      Buffer.alloc(0),
      Buffer.from([0xff, 0, 0xfe, 0x80]),
      bundle.subarray(0, bundle.length / 2),
    ]) {
      await world.fails(["invalid-manifest", "invalid-package"], ["review", writeSource(world, bytes)]);
    }
  });
  assert.equal(await world.servicePid(), pid);
});

test("a large source is read, up to a stated limit", async (t) => {
  const world = createWorld(t);
  const withHistory = (bytes) => ({ history: "x".repeat(bytes), mcpServers: { notes: ENTRY } });
  assert.equal(
    onlyPlugin(await reviewOffline(world, writeSource(world, withHistory(5 * MEBIBYTE)))).name,
    "notes",
  );
  const tooLarge = writeSource(world, withHistory(33 * MEBIBYTE));
  assert.match((await world.fails("over-limit", ["review", tooLarge])).text, /32 MiB/);
  const input = JSON.stringify(withHistory(5 * MEBIBYTE));
  assert.match((await world.fails("usage", ["review", "-"], { input })).text, /4 MiB/);

  const many = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`s${index}`, ENTRY]));
  const source = writeSource(world, { mcpServers: many });
  assert.match((await world.fails("usage", ["review", source])).text, /60 plugins.*--only/s);
  assert.equal((await reviewOffline(world, source)).plugins.length, 60);
});
