// `node scripts/check-catalog.mjs [NAME…]`: installs every local built-in plugin, or those named, each into a
// scratch home, and checks that it is ready, confined and lists a tool. Prints a table; exits 1 on a failure.
//
// It uses the debug binary and the uv that `npm test` sets up, and downloads each plugin's packages, which is why
// CI leaves it out. Remote plugins are never contacted, and no tool is called.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../tests/support/files.mjs";
import { stdoutOf } from "../tests/support/programs.mjs";
import { startSite } from "../tests/support/site.mjs";
import { createWorld } from "../tests/support/world.mjs";
import { fail, say } from "./lib/commands.mjs";
import { cliBinary } from "./lib/paths.mjs";

const PLACEHOLDER = "placeholder-for-the-catalog-check";

async function withWorld(use) {
  const world = createWorld(null, { uv: true, asUser: true });
  try {
    return await use(world);
  } finally {
    await world.close();
  }
}

async function localPlans(world) {
  const plans = [];
  for (const { name } of await world.json(["catalog", "list"])) {
    plans.push(await world.review(name, ["--offline"]));
  }
  return plans.filter((plan) => plan.mode !== "remote");
}

/** A value for a setting that needs one. A database's address is always that of `site`, never a default. */
async function standIn(world, site, { name, type, required }) {
  const { hostname, port } = new URL(site.url);
  if (name.endsWith("_HOST")) return hostname;
  if (name.endsWith("_PORT")) return port;
  if (!required) return null;
  if (name === "REPOSITORY") await stdoutOf("git", ["init", world.folder(name)], { env: world.env });
  if (type === "file") return join(writeFiles(world.work, { [name]: "" }), name);
  return type === "directory" ? world.folder(name) : PLACEHOLDER;
}

async function install(world, { name, config }) {
  const site = await startSite(world);
  const args = ["install", name, "--yes"];
  let secrets = "";
  for (const setting of config) {
    const value = await standIn(world, site, setting);
    if (value === null) continue;
    if (setting.secret) secrets += `${value}\n`;
    args.push(...(setting.secret ? ["--secret", setting.name] : ["--set", `${setting.name}=${value}`]));
  }
  if (secrets) await world.json(["vault", "create"], { input: `${PLACEHOLDER}\n` });
  await world.json(args, { input: secrets });
}

/** How many tools the plugin lists. Throws if it falls short. */
async function countTools(world, plan) {
  await install(world, plan);
  const { state, reason, mode, enforced, code, tool_count } = await world.json(["show", plan.name]);
  assert.equal(state, "ready", `It is ${state}. ${reason}`);
  assert.ok(mode === "confined" && enforced.files && enforced.network, "It is not fully confined.");
  assert.ok(code.lock_shipped, "It ships no lock.");
  assert.ok(tool_count > 0, "It lists no tool.");
  return tool_count;
}

if (!existsSync(cliBinary)) fail(`${cliBinary} is missing; \`npm test\` builds it.`);
const names = process.argv.slice(2);
const plans = await withWorld(localPlans);
const unknown = names.filter((name) => !plans.some((plan) => plan.name === name));
if (unknown.length > 0) fail(`Not a local built-in plugin: ${unknown.join(", ")}`);

const rows = {};
for (const plan of plans.filter(({ name }) => names.length === 0 || names.includes(name))) {
  const { name, version } = plan;
  say(`Installing ${name}`);
  try {
    rows[name] = { version, result: "ok", tools: await withWorld((world) => countTools(world, plan)) };
  } catch (error) {
    say(error.message);
    rows[name] = { version, result: "failed" };
    process.exitCode = 1;
  }
}
console.table(rows);
