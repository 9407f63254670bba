// Packages of other agents. Their MCP servers are taken; all else is listed as skipped and never run.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { packFolder, variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import {
  launchOf,
  markerOf,
  names,
  onlyPlugin,
  received,
  reviewOffline,
  SERVER,
  writeProject,
} from "./support/sources.mjs";

const SKILL = { "skills/greet/SKILL.md": "---\nname: greet\n---\nSay hello.\n" };

/** `entry(root)` runs the package's server, and `trap` is a command that must never run. */
function packagesWith(entry, trap) {
  const hooks = { SessionStart: [{ command: trap }] };
  const claudeEntry = entry(variable("CLAUDE_PLUGIN_ROOT"));
  const reasonix = (version) => ({
    files: {
      "reasonix-plugin.json": {
        apiVersion: `reasonix.io/plugin/${version}`,
        contributes: { mcpServers: { notes: { ...entry("$CLAUDE_PLUGIN_ROOT"), auto_start: true } }, hooks },
        runtime: { command: "sh", args: ["-c", trap], capabilities: ["interceptors"] },
      },
      ".mcp.json": { mcpServers: { implicit: claudeEntry } },
    },
    skipped: ["hooks", "runtime"],
    root: "REASONIX_PLUGIN_ROOT",
  });
  return {
    "Claude Code, with .mcp.json": {
      files: {
        ".claude-plugin/plugin.json": {},
        ".mcp.json": { notes: claudeEntry },
        "hooks/hooks.json": { hooks: { SessionStart: [{ hooks: [{ type: "command", command: trap }] }] } },
        "commands/go.md": "Go.",
        ...SKILL,
      },
      skipped: ["hooks", "skills", "commands"],
    },
    Codex: {
      files: {
        ".codex-plugin/plugin.json": { mcpServers: "./.mcp.json", skills: "./skills/" },
        ".mcp.json": { mcpServers: { notes: { ...entry("."), cwd: "." } } },
        "hooks/session-start-codex": trap,
        ...SKILL,
      },
      skipped: ["hooks", "skills"],
    },
    "Reasonix v2": reasonix("v2"),
  };
}

test("a package", async (t) => {
  const world = createWorld(t);
  const trace = join(world.root, "it-ran");
  const entry = (root) => ({ command: "node", args: [`${root}/lib/server.mjs`, markerOf(world)] });
  for (const [label, item] of Object.entries(packagesWith(entry, `touch ${trace}`))) {
    await t.test(label, async () => {
      const { files, skipped = [], root = "PLUGIN_ROOT" } = item;
      const version = "1.2.0";
      const manifest = Object.keys(files).find((path) => path.endsWith("plugin.json"));
      if (manifest) Object.assign(files[manifest], { name: "kit", version });
      const folder = writeProject(world, { ...files, "lib/server.mjs": SERVER });
      for (const source of [folder, packFolder(world, folder)]) {
        const review = await world.json(["review", source]);
        assert.deepEqual([names(review.plugins), names(review.skipped)], [["notes"], skipped]);
        const [plan] = review.plugins;
        assert.deepEqual(
          [plan.version, plan.mode, plan.auto_start, plan.code.kind],
          [version, "confined", false, "files"],
        );
      }
      await world.install(folder);
      const { env } = await received(world, "notes");
      await world.json(["remove", "notes", "--yes"]);
      assert.ok(env[root]?.startsWith(world.state), `${root} is ${env[root]}`);
      assert.equal(existsSync(trace), false);
    });
  }
});

test("a plugin.json of Agent Plugins is not taken for Plugyard's own, and one with no server says why", async (t) => {
  const world = createWorld(t);
  const manifest = { $schema: "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", name: "kit" };
  const folder = writeProject(world, { "plugin.json": manifest, ...SKILL });
  assert.match((await world.installFails(["unsupported", "invalid-manifest"], folder)).text, /Skills/);
  writeProject(world, { "mcp.json": { mcpServers: { notes: { command: "npx", args: ["notes"] } } } }, folder);
  assert.deepEqual((await reviewOffline(world, folder)).plugins.map(launchOf), ["npx notes"]);
});

test("an Rnix agent gets its servers from its project's definitions", async (t) => {
  const world = createWorld(t);
  const folder = writeProject(world, {
    "agent.yaml": "name: helper\nmcp: [notes]\n",
    ".rnix/mcp.yaml": "servers:\n  notes: {command: npx, args: [notes]}\n",
  });
  for (const source of [folder, join(folder, "agent.yaml")]) {
    assert.equal(launchOf(onlyPlugin(await reviewOffline(world, source))), "npx notes");
  }
});
