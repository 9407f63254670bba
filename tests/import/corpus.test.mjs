// Other people's real files, from the folder that PLUGYARD_CORPUS names. They are only ever reviewed offline.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { filesUnder } from "../support/files.mjs";
import { createWorld } from "../support/world.mjs";
import { EXAMPLE, KEY_NAME, readServers } from "./support/oracle.mjs";
import { names, ownWords, reviewOffline } from "./support/sources.mjs";

const CORPUS = process.env.PLUGYARD_CORPUS;
const RUNNERS = { npm: "npx", pypi: "uvx", oci: "docker", nuget: "dnx" };

const listed = ({ ways }) => ways.flatMap((way) => way.listed ?? []);
const bundles = (server) => listed(server).filter((item) => item.registryType === "mcpb");
const hasHash = (item) => /^[0-9a-f]{64}$/.test(item.fileSha256);
const listens = (item) => (item.transport?.type ?? "stdio") !== "stdio";
const isForOthers = (item) => /darwin|windows/.test(item.identifier);
const isOutOfReach = (item) =>
  listens(item) &&
  !(
    ["npm", "pypi"].includes(item.registryType) &&
    /^http:\/\/(localhost|127\.0\.0\.1):/.test(item.transport.url)
  );
const canRun = ({ url, listed: item }) =>
  Boolean(url) ||
  (item.registryType in RUNNERS && !isOutOfReach(item) && /^[^<]+$/.test(item.identifier ?? ""));

/** Each reason for a skip: its label, how it is worded, and whether it is true of a server. */
const REASONS = [
  [
    "for another system",
    /does not run on linux/,
    ({ node }) => !node.compatibility.platforms.includes("linux"),
  ],
  ["deleted", /has deleted this plugin/, ({ node }) => (node.official ?? node).status === "deleted"],
  ["lists no way to run", /neither a package nor a remote/, ({ ways }) => ways.length === 0],
  ["listens on a port", /listens on a local port/, (server) => listed(server).every(isOutOfReach)],
  ["a bundle to download", /must be downloaded/, (server) => bundles(server).some(hasHash)],
  ["a bundle without a hash", /no valid `fileSha256`/, (server) => !bundles(server).some(hasHash)],
  ["a bundle for another system", /another kind of computer/, (server) => bundles(server).every(isForOthers)],
  ["cannot be pinned", /cannot be pinned|cannot pin/, ({ node }) => /<owner>/.test(JSON.stringify(node))],
];

function checkSkip(server, { reason }) {
  const [label, , isTrue] = REASONS.find(([, wording]) => wording.test(reason)) ?? assert.fail(reason);
  assert.ok(isTrue(server), reason);
  if (server.node.packages && label !== "deleted") assert.ok(!server.ways.some(canRun), reason);
  return label;
}

function assertShows(plan, shown, { pattern, secret, required, optional }, place) {
  if (shown === undefined) return assert.ok(optional, `${place} is missing`);
  // A default in a key's place is a key, whatever the file calls it.
  const isHidden = KEY_NAME.test(place) && /^\$\{\w+\}$/.test(shown);
  if (!isHidden) assert.match(shown, new RegExp(`^${pattern}$`), place);
  const settings = plan.config.filter(({ name }) => shown.includes(`{${name}}`));
  const isSecret = settings.some((setting) => setting.secret);
  if (secret || !KEY_NAME.test(place)) assert.equal(isSecret, Boolean(secret), `whether ${place} is secret`);
  if (required)
    assert.ok(
      settings.every((setting) => setting.required),
      `${place} is required`,
    );
}

function assertWords(shown, words) {
  const pattern = words.map(({ pattern, optional }) => `(?:\0${pattern})${optional ? "?" : ""}`).join("");
  assert.match(shown.map((word) => `\0${word}`).join(""), new RegExp(`^${pattern}$`));
}

function checkRemote(plan, { transport, url, headers }) {
  assert.equal(plan.launch.transport, transport);
  assertShows(plan, plan.launch.url, url, "url");
  for (const [name, value] of headers) assertShows(plan, plan.launch.headers[name], value, name);
  assert.deepEqual(
    Object.keys(plan.launch.headers).filter((name) => !new Map(headers).has(name)),
    [],
  );
}

function checkCommand(plan, { program, words }) {
  const [shown, ...args] = plan.launch.command;
  const isProgram = (text) => new RegExp(`^${program.pattern}$`).test(text);
  // `uv run --with PACKAGE` becomes `uvx --from PACKAGE`, which can be pinned.
  if (shown === "uvx" && isProgram("uv"))
    return assertWords(args, [{ pattern: "--from" }, ...words.slice(2)]);
  assert.ok(isProgram(shown) || isProgram(basename(shown)), shown);
  if (!isProgram("docker")) return assertWords(args, words);
  // A secret's value moves from `-e NAME=value` into the environment.
  const nameOnly = (word) => (word.secret ? { pattern: word.pattern.split("=")[0] } : word);
  return assertWords(ownWords(args), words.map(nameOnly));
}

function checkPackage(plan, { listed: item, words, env }) {
  const [shown, ...args] = ownWords(plan.launch.command);
  assert.equal(basename(shown), RUNNERS[item.registryType]);
  const version = /^v?\d/.test(item.version) ? item.version : undefined;
  const isTagged = item.registryType === "oci" && item.identifier.includes(":");
  const separator = { pypi: "==", oci: ":" }[item.registryType] ?? "@";
  const spec = version && !isTagged ? item.identifier + separator + version : item.identifier;
  const position = args.findIndex(
    (word) => word === spec || (shown.endsWith("docker") && word.endsWith(`/${spec}`)),
  );
  assert.ok(position >= 0, `${spec} is not in: ${args.join(" ")}`);

  const runtime = (item.runtimeArguments ?? []).flatMap(({ name, value }) => [name, value]);
  const known = ["-y", "--yes", "--", "run", "-i", "--rm", "-e", ...env.map(([name]) => name), ...runtime];
  assert.deepEqual(
    args.slice(0, position).filter((word) => !known.includes(word)),
    [],
  );
  const after = args.slice(position + 1);
  const ownStart = after.findIndex((word) => !["--yes", "--", ...runtime].includes(word));
  assertWords(ownStart < 0 ? [] : after.slice(ownStart), words);
}

function checkWay(plan, way) {
  if (way.url) return checkRemote(plan, way);
  (way.listed ? checkPackage : checkCommand)(plan, way);
  for (const [name, value] of way.env) assertShows(plan, plan.launch.env[name], value, name);
}

/** The way that a review should choose offline: a remote, else the package that can do least. */
function safestWay(server) {
  if (server.ways.length === 1) return server.ways[0];
  const order = ["http", "sse", "npm", "pypi", "npm-http", "pypi-http", "oci", "nuget"];
  const rank = ({ transport, listed }) =>
    order.indexOf(transport ?? listed.registryType + (listens(listed) ? "-http" : ""));
  return server.ways.filter(canRun).sort((one, other) => rank(one) - rank(other))[0];
}

/** The values that a file writes under a key's name. */
function writtenKeys(value, name = "") {
  if (typeof value === "object")
    return Object.entries(value ?? {}).flatMap(([key, item]) => writtenKeys(item, key));
  return KEY_NAME.test(name) && (EXAMPLE.test(value) || /^[\w-]{16,}$/.test(value)) ? [value] : [];
}

function checkPlugin(server, plan) {
  assert.deepEqual([plan.auto_start, plan.signature], [false, "unsigned"]);
  assert.notEqual(plan.mode, "host");
  if (/^\d+\.\d+\.\d+$/.test(server.node.version)) assert.equal(plan.version, server.node.version);
  checkWay(plan, safestWay(server));
  assert.deepEqual(
    writtenKeys(server.node).filter((key) => JSON.stringify(plan).includes(key)),
    [],
  );
  assert.deepEqual(
    plan.config.filter(({ secret, default: given, value }) => secret && [...given, ...value].length),
    [],
  );
}

if (CORPUS) {
  test("each server of each real file is a correct plugin, or is skipped for a true reason", async (t) => {
    const world = createWorld(t);
    world.hidePrograms(/^(docker|podman|dnx)$/);
    const files = filesUnder(CORPUS).filter((path) => /\.(json|toml)$/.test(path));
    assert.notEqual(files.length, 0);
    const counts = { files: files.length, servers: 0, plugins: 0, skipped: {} };

    for (const file of files) {
      await t.test(file, async () => {
        const servers = readServers(readFileSync(join(CORPUS, file), "utf8"));
        const { plugins, skipped } = await reviewOffline(world, join(CORPUS, file));
        assert.equal(plugins.length + skipped.length, servers.length);
        assert.equal(new Set(names(plugins)).size, plugins.length);
        counts.servers += servers.length;
        counts.plugins += plugins.length;
        const faults = [];
        for (const server of servers) {
          const skip = skipped.find(({ name }) => name === server.name);
          try {
            if (skip) {
              const label = checkSkip(server, skip);
              counts.skipped[label] = (counts.skipped[label] ?? 0) + 1;
            } else {
              checkPlugin(server, plugins.shift());
            }
          } catch (error) {
            faults.push(`${server.name}: ${error.message}`);
          }
        }
        assert.ok(faults.length === 0, faults.join("\n"));
      });
    }
    t.diagnostic(JSON.stringify(counts));
  });
}
