// The built-in plugins install from their shipped locks and answer a call. filesystem, git and fetch are in
// tests/sandbox/real-servers.test.mjs, and everything in tests/gateway. scripts/check-catalog.mjs installs them all.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkout } from "../../scripts/lib/paths.mjs";
import { installBuiltIn } from "../sandbox/support/confined.mjs";
import { filesHolding } from "../support/files.mjs";
import { APPROVE, createWorld, textOf } from "../support/world.mjs";

test("the catalog lists the built-in plugins", async (t) => {
  const catalog = await createWorld(t).json(["catalog", "list"]);
  const names = catalog.map((entry) => entry.name).sort();
  assert.deepEqual(names, readdirSync(join(checkout, "manifests/catalog")).sort());
  assert.ok(catalog.every((entry) => entry.description && !entry.installed));
});

test("memory remembers across a reinstall", async (t) => {
  const world = createWorld(t);
  await installBuiltIn(world, "memory");
  const entities = [{ name: "fern", entityType: "plant", observations: ["likes shade"] }];
  await world.call("memory", "create_entities", { entities });
  await world.json(["install", "memory", ...APPROVE]);
  assert.match(textOf(await world.call("memory", "read_graph")), /likes shade/);
  const { data_folder } = await world.json(["show", "memory"]);
  assert.equal(filesHolding(data_folder, "likes shade").length, 1);
});

test("time converts", async (t) => {
  const world = createWorld(t, { uv: true });
  await installBuiltIn(world, "time");
  const noon = { source_timezone: "UTC", time: "12:00", target_timezone: "Asia/Tokyo" };
  assert.match(textOf(await world.call("time", "convert_time", noon)), /21:00/);
});
