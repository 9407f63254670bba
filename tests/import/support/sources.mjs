// Foreign sources, and what a review makes of them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { readFixture, writeFiles } from "../../support/files.mjs";
import { newFolder } from "../../support/plugins.mjs";
import { textOf } from "../../support/world.mjs";

const textFor = (content) => (content.constructor === Object ? JSON.stringify(content, null, 2) : content);

/** A new folder with `{path: content}`, where an object is written as JSON. */
export function writeProject(world, files, folder = newFolder(world)) {
  const texts = Object.entries(files).map(([path, content]) => [path, textFor(content)]);
  return writeFiles(folder, Object.fromEntries(texts));
}

/** By default under a name that says nothing of its format. */
export function writeSource(world, content, name = "download") {
  return join(writeProject(world, { [name]: content }), name);
}

export function writeConfig(world, mcpServers) {
  return writeSource(world, { mcpServers });
}

/** The fixture server, with a `reversed` tool whose reply proves what arrived even where keys are masked. */
export const SERVER = readFixture("server.mjs").replace(
  "const tools = {",
  `const tools = {
  reversed: () => text([...JSON.stringify({ args, env: process.env })].reverse().join("")),`,
);

/** The world's marker as an argument. Bare, it is random enough to be taken for a key. */
export const markerOf = (world) => `--id=${world.marker}`;

/** The arguments and the environment that `SERVER` was started with. */
export async function received(world, plugin) {
  return JSON.parse([...textOf(await world.call(plugin, "reversed"))].reverse().join(""));
}

export async function canRead(world, plugin, path) {
  assert.ok(existsSync(path), path);
  return !textOf(await world.call(plugin, "read_own_file", { path })).startsWith("absent");
}

/** For a remote echo server. */
export async function assertEchoes(world, plugin) {
  assert.equal(textOf(await world.call(plugin, "echo", { message: "hi" })), "Echo: hi");
}

/** A client's entry for `SERVER` in a project of its own. Other keys go into the entry. */
export function localEntry(world, { args = [], ...entry } = {}) {
  const script = join(writeProject(world, { "server.mjs": SERVER }), "server.mjs");
  return { command: "node", args: [script, markerOf(world), ...args], ...entry };
}

export function reviewOffline(world, source, args = [], options = {}) {
  return world.json(["review", "--offline", source, ...args], options);
}

export function reviewPasted(world, input) {
  return reviewOffline(world, "-", [], { input });
}

export function onlyPlugin({ plugins, skipped }) {
  assert.deepEqual([plugins.length, skipped], [1, []]);
  return plugins[0];
}

export const names = (items) => items.map((item) => item.name);

/** `{name: "required secret"}` and the like. */
export function settingsOf({ config }) {
  const traits = (setting) => ["required", "secret"].filter((trait) => setting[trait]).join(" ");
  return Object.fromEntries(config.map((setting) => [setting.name, traits(setting) || "optional"]));
}

/** A setting as the tables write it: `<NAME>`. */
const bracketed = (text) => text.replaceAll(/\$\{(\w+)\}/g, "<$1>");

/** A command without what Plugyard adds to a `docker run`. */
export const ownWords = (words) => words.filter((word) => !/^--(pull=never|label=plugyard\.)/.test(word));

/** A plan's launch on one line, as the tables write it: no folder, and no `-y`. */
export function launchOf({ launch: { command, transport, url, headers } }) {
  if (command) {
    const line = [basename(command[0]), ...ownWords(command.slice(1))].join(" ");
    return bracketed(line.replace(/^npx -y /, "npx "));
  }
  const pairs = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return bracketed([`${transport} ${url}`, ...pairs].join(" | "));
}

/** Checks these variables of a plan or of a running server, and ignores the others. */
export function assertVariables(env, expected) {
  const seen = Object.keys(expected).map((name) => [name, env[name] && bracketed(env[name])]);
  assert.deepEqual(Object.fromEntries(seen), expected);
}
