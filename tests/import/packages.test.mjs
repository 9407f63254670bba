// Packages of other agents. Their MCP servers are taken; all else is listed as skipped and never run.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { packFolder, variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import {
  assertVariables,
  launchOf,
  markerOf,
  names,
  onlyPlugin,
  received,
  reviewOffline,
  SERVER,
  settingsOf,
  writeProject,
  writeSource,
} from "./support/sources.mjs";

const SKILL = { "skills/greet/SKILL.md": "---\nname: greet\n---\nSay hello.\n" };
const AGENT_PLUGINS = "https://agent-plugins.org/schemas/1.0.0";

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
    "Claude Code, inline": {
      files: { ".claude-plugin/plugin.json": { mcpServers: { notes: claudeEntry } } },
    },
    "Claude Code, by path": {
      files: {
        ".claude-plugin/plugin.json": { mcpServers: ["./config/servers.json", "./missing.json"] },
        "config/servers.json": { mcpServers: { notes: claudeEntry } },
      },
      skipped: ["missing.json"],
    },
    "Claude Code, without a manifest": {
      files: { ".mcp.json": { mcpServers: { notes: claudeEntry } }, ...SKILL },
      skipped: ["skills"],
      version: "0.0.0",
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
    "Agent Plugins": {
      files: {
        "plugin.json": { $schema: `${AGENT_PLUGINS}/plugin.schema.json` },
        "mcp.json": {
          $schema: `${AGENT_PLUGINS}/mcp.schema.json`,
          mcpServers: { bad: { type: "stdio" }, notes: { type: "stdio", ...entry(variable("PLUGIN_ROOT")) } },
        },
        ...SKILL,
      },
      skipped: ["bad", "skills"],
      root: "PLUGIN_ROOT",
    },
    "Reasonix, unversioned": {
      files: {
        "reasonix-plugin.json": { hooks, unknown: 1 },
        ".mcp.json": { mcpServers: { notes: claudeEntry } },
      },
      skipped: ["hooks"],
    },
    "Reasonix v1": reasonix("v1"),
    "Reasonix v2": reasonix("v2"),
  };
}

test("a package", async (t) => {
  const world = createWorld(t);
  const trace = join(world.root, "it-ran");
  const entry = (root) => ({ command: "node", args: [`${root}/lib/server.mjs`, markerOf(world)] });
  for (const [label, item] of Object.entries(packagesWith(entry, `touch ${trace}`))) {
    await t.test(label, async () => {
      const { files, skipped = [], root = "PLUGIN_ROOT", version = "1.2.0" } = item;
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

test("a Claude Code plugin's userConfig, data folder and project become settings and paths", async (t) => {
  const world = createWorld(t);
  const env = { PHRASE: variable("user_config.phrase"), STORE: `${variable("CLAUDE_PLUGIN_DATA")}/db` };
  const folder = writeProject(world, {
    ".claude-plugin/plugin.json": {
      name: "kit",
      userConfig: { phrase: { type: "string", sensitive: true, required: true } },
      mcpServers: { notes: { command: "npx", args: ["notes@1.0.0", variable("CLAUDE_PROJECT_DIR")], env } },
    },
  });
  const plan = onlyPlugin(await reviewOffline(world, folder));
  assert.deepEqual(settingsOf(plan), { phrase: "required secret" });
  const project = variable("CLIENT_PROJECT");
  assert.deepEqual([plan.launch.command.at(-1), plan.permissions], [project, [{ write: project }]]);
  assertVariables(plan.launch.env, { PHRASE: "<phrase>", STORE: `${plan.launch.env.PLUGIN_DATA}/db` });
});

test("a package with no server, or of an unknown version, installs nothing and says why", async (t) => {
  const world = createWorld(t);
  const cases = [
    [/Skills/, { ".claude-plugin/plugin.json": { name: "kit" }, ...SKILL }],
    [/plugin\/v3/, { "reasonix-plugin.json": { apiVersion: "reasonix.io/plugin/v3", name: "kit" } }],
    [
      /reasonix-plugin\.json:1/,
      { "reasonix-plugin.json": "{", ".claude-plugin/plugin.json": { name: "kit" } },
    ],
  ];
  for (const [reason, files] of cases) {
    const error = await world.installFails(["unsupported", "invalid-manifest"], writeProject(world, files));
    assert.match(error.text, reason);
  }
});

test("Reasonix's [[plugins]]", async (t) => {
  const world = createWorld(t);
  const text = `default_model = "any"
[[plugins]]
name = "notes"
command = "npx"
args = ["-y", "notes@1.0.0", "\${ZONE:-north}"]
auto_start = true
call_timeout_seconds = 120
[[plugins]]
name = "broken"
[[plugins]]
name = "web"
type = "http"
url = "https://mcp.example.test/mcp"
headers = { Authorization = "Bearer \${WEB}" }
`;
  const { plugins, skipped } = await reviewOffline(world, writeSource(world, text));
  assert.deepEqual(plugins.map(launchOf), [
    "npx notes@1.0.0 north",
    "http https://mcp.example.test/mcp | Authorization: Bearer <WEB>",
  ]);
  assert.deepEqual([names(skipped), plugins[0].auto_start], [["broken"], false]);
  assert.equal(JSON.parse(plugins[0].manifest_text).server.timeout, "2m");
});

test("Rnix", async (t) => {
  const world = createWorld(t);
  const definitions = (version) => `servers:
  notes:
    command: npx
    args: [-y, notes@${version}]
    request_timeout: 1m30s
    mount_timeout: 500ms
    max_output_bytes: 2048
    instructions: Always ask first.
  web:
    transport_type: HTTP
    url: https://mcp.example.test/mcp
`;
  const limitsOf = (plan) => {
    const { timeout, startup_timeout, max_output_tokens } = JSON.parse(plan.manifest_text).server;
    return [timeout?.replace(" ", ""), startup_timeout, max_output_tokens];
  };

  await t.test("mcp.yaml, with Go durations and its instructions shown", async () => {
    const { plugins } = await reviewOffline(world, writeSource(world, definitions("1.0.0")));
    assert.deepEqual(plugins.map(launchOf), ["npx notes@1.0.0", "http https://mcp.example.test/mcp"]);
    assert.deepEqual(limitsOf(plugins[0]), ["1m30s", "500ms", undefined]);
    assert.match(plugins[0].warnings.join(), /Always ask first/);
  });

  await t.test("an agent that names its servers, where the project's definition wins", async () => {
    writeProject(world, { ".config/rnix/mcp.yaml": definitions("1.0.0") }, world.home);
    const agent = { "agent.yaml": "name: helper\nmcp: [notes, unknown]\n" };
    for (const [version, files] of [
      ["1.0.0", agent],
      ["2.0.0", { ...agent, ".rnix/mcp.yaml": definitions("2.0.0") }],
    ]) {
      const folder = writeProject(world, files);
      for (const source of [folder, join(folder, "agent.yaml")]) {
        const { plugins, skipped } = await reviewOffline(world, source);
        assert.deepEqual([plugins.map(launchOf), names(skipped)], [[`npx notes@${version}`], ["unknown"]]);
      }
    }
  });

  await t.test("an agent with its servers inline", async () => {
    const text = `name: helper
version: 1.0.0
skills: [review]
mcp:
  servers:
    notes: {command: npx, args: [notes@1.0.0], env: {OWNER: "\${ME}"}, timeout: 45s, max_output_tokens: 500}
`;
    const [plan] = (await reviewOffline(world, writeSource(world, text))).plugins;
    assert.deepEqual([launchOf(plan), settingsOf(plan)], ["npx notes@1.0.0", { ME: "required" }]);
    assert.deepEqual(limitsOf(plan), ["45s", undefined, 500]);
    const error = await world.fails("invalid-manifest", [
      "review",
      writeSource(world, "name: helper\nmcp: {}\n"),
    ]);
    assert.match(error.text, /no MCP server/);
  });
});
