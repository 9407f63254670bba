// Clients' configs, from the file to a running server. The import crate's own tests have each client's spelling.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import {
  assertEchoes,
  assertVariables,
  launchOf,
  localEntry,
  onlyPlugin,
  reviewOffline,
  settingsOf,
  writeConfig,
  writeProject,
  writeSource,
} from "./support/sources.mjs";

test("a client's config is told by its content, in JSON, TOML or YAML", async (t) => {
  const world = createWorld(t);
  for (const file of [
    { servers: { notes: { command: "npx", args: ["notes", variable("env:ZONE")] } } },
    `[mcp_servers.notes]\ncommand = "npx"\nargs = ["notes", "${variable("ZONE")}"]\n`,
    `extensions:\n  notes: {type: stdio, cmd: npx, args: [notes, "${variable("ZONE")}"]}\n`,
  ]) {
    const plan = onlyPlugin(await reviewOffline(world, writeSource(world, file)));
    assert.deepEqual([launchOf(plan), settingsOf(plan)], ["npx notes <ZONE>", { ZONE: "required" }]);
    assert.deepEqual([plan.auto_start, plan.signature, plan.mode], [false, "unsigned", "confined"]);
  }
});

test("a project's config knows its folder, the home folder and its envFile", async (t) => {
  const world = createWorld(t);
  const args = ["notes@1.0.0", `${variable("workspaceFolder")}/docs`, `${variable("userHome")}/Notes`];
  const notes = {
    command: "npx",
    args,
    envFile: `${variable("workspaceFolder")}/.env`,
    env: { ZONE: "south" },
  };
  const project = writeProject(world, {
    ".vscode/mcp.json": { servers: { notes } },
    ".env": '# Local\nLEVEL="very loud"\nZONE=north\nAPI_KEY=sesame\n',
  });
  for (const source of [project, join(project, ".vscode/mcp.json")]) {
    const plan = onlyPlugin(await reviewOffline(world, source));
    assert.equal(launchOf(plan), `npx notes@1.0.0 ${project}/docs ${world.home}/Notes`);
    assertVariables(plan.launch.env, { LEVEL: "very loud", ZONE: "south", API_KEY: "<API_KEY>" });
  }
});

test("an entry installs with its switch, its time limit and its extended PATH", async (t) => {
  const world = createWorld(t);
  const env = { PATH: `/opt/notes/bin:${variable("PATH")}` };
  const off = localEntry(world, { disabled: true });
  await world.install(writeConfig(world, { notes: localEntry(world, { env, timeout: 120 }), off }));
  assert.deepEqual(
    (await world.json(["list"])).map(({ enabled }) => enabled),
    [true, false],
  );
  assert.match((await world.run(["limits", "notes"])).stdout, /\b2m\b/);
  const folders = (await world.report("notes")).env.PATH.split(":");
  assert.ok(folders.includes("/opt/notes/bin") && folders.includes("/usr/bin"), folders.join());
});

test("a URL without a type reaches a server of either HTTP transport", async (t) => {
  const world = createWorld(t);
  for (const [name, kind] of Object.entries(KINDS)) {
    const { url } = await startEcho(world, kind);
    await world.install(writeConfig(world, { [name]: { url } }));
    await assertEchoes(world, name);
  }
});
