// Python's aiohttp ignores proxy variables, and is served all the same.

import assert from "node:assert/strict";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { writeManifest } from "../support/plugins.mjs";
import { startSite } from "../support/site.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { installConfined, toolError } from "./support/confined.mjs";
import { readSandboxFixture } from "./support/probe.mjs";

test("aiohttp reaches a granted name, and no other", async (t) => {
  const world = createWorld(t, { uv: true });
  const site = await startSite(world);
  site.pages.set("/", { body: "granted" });
  const hostNamed = (name) => site.host.replace("127.0.0.1", `${name}.localhost`);
  const script = `${writeFiles(world.folder("script"), { "get.py": readSandboxFixture("get.py") })}/get.py`;
  const source = writeManifest(world, {
    name: "get",
    server: { command: "uvx", args: ["--from", "aiohttp==3.14.5", "python", script] },
    permissions: [{ read: script }, { private_network: hostNamed("site") }],
  });
  await installConfined(world, source);

  assert.equal(textOf(await world.call("get", "get", { url: `http://${hostNamed("site")}/` })), "granted");
  const refusal = await toolError(world, "get", "get", { url: `http://${hostNamed("other")}/` });
  assert.match(refusal, new RegExp(`blocked.*${hostNamed("other")}`));
  assert.deepEqual(site.requests, ["/"]);
});
