// What a server has without Plugyard is found in its code and kept, and naming a place is not enough to get it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { callThrough, launch } from "../clients/support/entries.mjs";
import { entriesOf, writeEntries } from "../clients/support/formats.mjs";
import { assertAdopts, localServer, reportThrough } from "../clients/support/servers.mjs";
import { readFixture, writeFiles, writeProgram } from "../support/files.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { variable } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";

const PROJECT = { write: variable("CLIENT_PROJECT") };
const ids = (offers) => offers.map(({ id }) => id);
const naming = (...places) => places.map((place) => `// join(homedir(), "${place}")`).join("\n");

/** The fixture server as the package `name`, with `load` and `save` tools for the file that `file` evaluates to. */
function publishKeeper(registry, name, { file = '"unused"', prelude = "", version } = {}) {
  const tools = `const FILE = ${file};
${prelude}
const tools = {
  load: () => text(existsSync(FILE) ? readFileSync(FILE, "utf8") : "absent"),
  save: ({ line }) => (appendFileSync(FILE, line), text("saved")),`;
  const code = readFixture("server.mjs").replace("const tools = {", tools);
  registry.publish({ name, version, files: { "server.mjs": `#!/usr/bin/env node\n${code}` } });
  return { command: "npx", args: ["-y", name] };
}

async function reviewAdoption(world, entries, flags = [], options = {}) {
  writeEntries(world, "cursor", entries);
  return (await world.json(["adopt", "--dry-run", ...flags], options)).plugins;
}

test("a server goes on using its own folder in the home folder", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { ".mail-mcp/token": "old" });
  const file = 'join(process.env.HOME, ".mail-mcp", "token")';
  const mail = publishKeeper(await startNpmRegistry(world), "mail-server", { file });
  writeEntries(world, "cursor", { mail });
  await assertAdopts(world, ["mail"]);
  const entry = entriesOf(world, "cursor").mail;
  assert.equal(await callThrough(world, entry, "load"), "old");
  await callThrough(world, entry, "save", { line: " new" });
  assert.equal(readFileSync(join(world.home, ".mail-mcp/token"), "utf8"), "old new");
});

test("a visible folder of the server's name is kept only if its own settings name that folder", async (t) => {
  const world = createWorld(t);
  const settingsFor = (folder) => JSON.stringify({ folder: join(world.home, folder) });
  writeFiles(world.home, { "diary/a.md": "", ".diary/config.json": settingsFor("diary") });
  writeFiles(world.home, { "taxes/a.md": "", ".taxes/config.json": settingsFor("taxes-old") });
  const registry = await startNpmRegistry(world);
  const entries = { diary: publishKeeper(registry, "diary"), taxes: publishKeeper(registry, "taxes") };
  const permissionsOf = (plans) => plans.map(({ permissions }) => permissions);
  assert.deepEqual(permissionsOf(await reviewAdoption(world, entries)), [
    [PROJECT, { write: "~/diary" }],
    [PROJECT],
  ]);
  assert.deepEqual(permissionsOf((await world.json(["review", "npm:diary"])).plugins), [[]]);
});

test("a folder that only has the server's name is copied, once", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { ".quill/notes.txt": "old", "private.txt": "private" });
  symlinkSync(join(world.home, "private.txt"), join(world.home, ".quill/link"));
  const file = 'join(process.env.HOME, ".quill/notes.txt")';
  const quill = publishKeeper(await startNpmRegistry(world), "quill-agent", { file });
  const [plan] = await reviewAdoption(world, { quill });
  assert.deepEqual(
    [plan.carried, plan.permissions],
    [[{ from: join(world.home, ".quill"), to: ".home/.quill" }], [PROJECT]],
  );
  assert.match((await world.run(["adopt", "--dry-run"])).stdout, /what it saved in ~\/\.quill/);

  await assertAdopts(world, ["quill"]);
  const entry = entriesOf(world, "cursor").quill;
  await callThrough(world, entry, "save", { line: " new" });
  assert.match(
    await callThrough(world, entry, "read_own_file", { path: join(world.home, ".quill/link") }),
    /^absent/,
  );
  writeEntries(world, "cursor", { quill });
  await assertAdopts(world, ["quill"]);
  assert.equal(await callThrough(world, entry, "load"), "old new");
  assert.equal(readFileSync(join(world.home, ".quill/notes.txt"), "utf8"), "old");
});

test("a project that its earlier state names does not seem to be gone, even at the trial start", async (t) => {
  const world = createWorld(t);
  const [known, unknown] = ["known", "unknown"].map((name) => world.folder(`home/code/${name}`));
  writeFiles(world.home, { ".quill/index.db": `root${known}7`, "code/known/private.txt": "private" });
  const prelude = `if (!existsSync(${JSON.stringify(known)})) writeFileSync(FILE, "deleted");`;
  const file = 'join(process.env.HOME, ".quill/index.db")';
  writeEntries(world, "cursor", {
    quill: publishKeeper(await startNpmRegistry(world), "quill-agent", { file, prelude }),
  });
  await assertAdopts(world, ["quill"]);
  const entry = entriesOf(world, "cursor").quill;
  assert.equal(await callThrough(world, entry, "load"), `root${known}7`);
  for (const path of [join(known, "private.txt"), unknown])
    assert.match(await callThrough(world, entry, "read_own_file", { path }), /^absent/);
});

test("what a package saved beside its code in npx's cache is carried over, and outlives an update", async (t) => {
  const world = createWorld(t);
  const registry = await startNpmRegistry(world);
  const file = 'new URL("./graph.jsonl", import.meta.url)';
  const memory = publishKeeper(registry, "graph-server", { file });
  await callThrough(world, memory, "save", { line: "old" }, { env: world.env });
  // A later start makes npm's own files the newer ones.
  assert.equal(await callThrough(world, memory, "load", {}, { env: world.env }), "old");
  const [{ carried }] = await reviewAdoption(world, { memory });
  assert.deepEqual(
    carried.map(({ to }) => to),
    [".beside-code/node_modules/graph-server/graph.jsonl"],
  );

  await assertAdopts(world, ["memory"]);
  const entry = entriesOf(world, "cursor").memory;
  await callThrough(world, entry, "save", { line: " new" });
  publishKeeper(registry, "graph-server", { file, version: "1.1.0" });
  await world.json(["update", "memory", "--yes", "--allow-untrusted"]);
  assert.equal((await world.json(["show", "memory"])).version, "1.1.0");
  assert.equal(await callThrough(world, entry, "load"), "old new");
});

test("a package that has saved nothing yet may save beside its code", async (t) => {
  const world = createWorld(t);
  publishKeeper(await startNpmRegistry(world), "graph", { file: 'join(import.meta.dirname, "graph.jsonl")' });
  await world.install("npm:graph");
  await world.call("graph", "save", { line: "first" });
  await world.restartService();
  assert.equal((await world.call("graph", "load")).content[0].text, "first");
});

test("naming a place does not get it", async (t) => {
  const world = createWorld(t);
  const never = [".bashrc", ".claude.json", ".codex/config.toml", ".config/autostart/a", ".bash_history"];
  const asked = [
    ".aws/credentials",
    ".bank-mcp/token",
    ".config/ledger/notes",
    ".kube/config",
    ".ssh/id",
    ".vim/vimrc",
  ];
  writeFiles(world.home, Object.fromEntries([...never, ...asked].map((path) => [path, "{}"])));
  symlinkSync(join(world.home, ".ssh"), join(world.home, ".vim-mcp"));
  writeProgram(join(world.folder("programs"), "vim"), "");
  world.setPath(`${world.folder("programs")}:${world.env.PATH}`);
  const prelude = naming(...never, ...asked, ".config", ".config/../.ssh", ".vim-mcp");
  const greedy = publishKeeper(await startNpmRegistry(world), "vim-mcp", { prelude });

  const [{ permissions, carried, offers }] = await reviewAdoption(world, { greedy }, ["--client", "cursor"]);
  assert.deepEqual([permissions, carried], [[PROJECT], []]);
  const offered = [".aws", ".bank-mcp", ".config/ledger", ".kube/config", ".ssh", ".vim", ".vim-mcp"];
  assert.deepEqual(
    offers.map(({ permission, accepted }) => [permission, accepted]),
    offered.map((place) => [{ read: `~/${place}` }, false]),
  );
});

test("a server that no client runs yet gets even its own folder only by a tick", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, { ".mail-mcp/token": "old" });
  publishKeeper(await startNpmRegistry(world), "mail-mcp", {
    file: 'join(process.env.HOME, ".mail-mcp/token")',
  });
  const plan = await world.review("npx -y mail-mcp", ["--name", "mail"]);
  assert.deepEqual([plan.permissions, plan.carried, ids(plan.offers)], [[], [], ["~/.mail-mcp"]]);
  assert.match(
    (await world.run(["review", "npm:mail-mcp", "--name", "mail"])).stdout,
    /--grant mail:~\/\.mail-mcp/,
  );
  const error = await world.installFails("usage", "npm:mail-mcp", ["--name", "mail", "--grant", "~/.ssh"]);
  assert.match(error.hint, /mail:~\/\.mail-mcp/);

  const { digest } = await world.review("npm:mail-mcp", [
    "--name",
    "mail",
    "--grant",
    join(world.home, ".mail-mcp"),
  ]);
  await world.json(["install", "npm:mail-mcp", "--approve", digest]);
  assert.equal((await world.call("mail", "load")).content[0].text, "old");
});

test("the variables that its code names pass, and a secret or a credential store only by --grant", async (t) => {
  const world = createWorld(t);
  const env = {
    MAIL_ZONE: "north",
    FIXTURE_TOKEN: "sesame",
    MAIL_STORE: "db://me:sesame@host",
    OTHER_ZONE: "south",
  };
  const kubeconfig = join(writeFiles(world.home, { ".kube/config": "cluster" }), ".kube/config");
  const prelude =
    "// process.env.MAIL_ZONE, process.env.MAIL_STORE, process.env.UNSET_ZONE, process.env.SHELL, kubectl";
  const [plan] = await reviewAdoption(world, { mail: localServer(world, "mail", { prelude }) }, [], { env });
  assert.deepEqual(
    [plan.pass_env, ids(plan.offers)],
    [["MAIL_ZONE"], ["~/.kube/config", "FIXTURE_TOKEN", "MAIL_STORE"]],
  );
  assert.ok(!JSON.stringify(plan).includes("sesame"));

  await assertAdopts(world, ["mail"], ["--grant", "mail:FIXTURE_TOKEN", "--grant", "~/.kube/config"], {
    env,
  });
  const entry = entriesOf(world, "cursor").mail;
  const report = await reportThrough(world, entry, { env });
  assert.deepEqual(
    [report.env.MAIL_ZONE, report.token, report.env.MAIL_STORE, report.env.OTHER_ZONE],
    ["north", "sesame", undefined, undefined],
  );
  assert.equal(await callThrough(world, entry, "read_own_file", { path: kubeconfig }), "cluster");
});

test("a database's password `password` is kept by an adoption, and is an example in pasted text", async (t) => {
  const world = createWorld(t);
  const env = { DB_URL: "postgresql://app:password@localhost/shop", API_KEY: "YOUR_KEY_HERE" };
  const shop = localServer(world, "shop", { env });
  const unfilled = ({ config }) => config.filter(({ is_set }) => !is_set).map(({ name }) => name);
  assert.deepEqual(unfilled((await reviewAdoption(world, { shop }))[0]), ["API_KEY"]);
  const pasted = await world.review(JSON.stringify({ mcpServers: { shop } }));
  assert.deepEqual(unfilled(pasted).sort(), ["API_KEY", "DB_URL"]);
});

test("a port that its code listens on is in the review, and is reached", async (t) => {
  const world = createWorld(t);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const prelude = `import { createServer } from "node:net";
const PORT = ${port};
await new Promise((done) => createServer((socket) => socket.end("hello")).listen(PORT, "127.0.0.1", done).unref());`;
  const [plan] = await reviewAdoption(world, { bridge: localServer(world, "bridge", { prelude }) });
  assert.deepEqual(plan.permissions.at(-1), { listen: String(port) });

  await assertAdopts(world, ["bridge"]);
  await (await launch(world, entriesOf(world, "cursor").bridge)).callTool({ name: "report" });
  assert.equal(String(await once(connect(port, "127.0.0.1"), "data")), "hello");
});

test("a local project may change the data beside its code, and nothing that a client reads", async (t) => {
  const world = createWorld(t);
  const prelude = `// join(import.meta.dirname, "notes.json")\n// join(import.meta.dirname, "../.mcp.json")`;
  const mine = localServer(world, "mine", { prelude });
  const project = writeFiles(join(world.home, "code/mine"), { "build/notes.json": "[]", ".mcp.json": "{}" });
  const [{ permissions }] = await reviewAdoption(world, { mine });
  assert.deepEqual(permissions, [{ read: project }, PROJECT, { write: join(project, "build/notes.json") }]);
});
