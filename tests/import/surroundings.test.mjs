// An imported server starts as it does in a client: once for each session, in the open project, with no time limit.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { callThrough, launch } from "../clients/support/entries.mjs";
import { entriesOf, fileOf, writeEntries } from "../clients/support/formats.mjs";
import { assertAdopts, localServer, reportThrough } from "../clients/support/servers.mjs";
import { readFixture, writeFiles, writeProgram } from "../support/files.mjs";
import { variable } from "../support/plugins.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { onlyPlugin, reviewOffline, settingsOf, writeConfig, writeProject } from "./support/sources.mjs";

const PROJECT = variable("CLIENT_PROJECT");
const notes = ({ args = [], ...rest } = {}) => ({ command: "npx", args: ["notes", ...args], ...rest });
const planOf = async (world, entry) =>
  onlyPlugin(await reviewOffline(world, writeConfig(world, { notes: entry })));

test("an adopted server works in each session's own project and process", async (t) => {
  const world = createWorld(t);
  const projects = ["app", "other"].map((name) =>
    writeFiles(world.folder(`home/${name}`), { "name.txt": name }),
  );
  writeEntries(world, "claude-code", { mine: localServer(world, "mine") });
  await assertAdopts(world, ["mine"]);
  const { mine } = entriesOf(world, "claude-code");

  const sessions = await Promise.all(
    [...projects, projects[0]].map((cwd) => launch(world, { ...mine, cwd })),
  );
  const reports = [];
  for (const session of sessions)
    reports.push(JSON.parse(textOf(await session.callTool({ name: "report" }))));
  assert.deepEqual(
    reports.map(({ cwd }) => cwd),
    [...projects, projects[0]],
  );
  assert.equal(new Set(reports.map(({ instance }) => instance)).size, 3);
  const path = join(projects[1], "name.txt");
  assert.equal(await callThrough(world, { ...mine, cwd: projects[1] }, "read_own_file", { path }), "other");
});

test("an import has no time limit but its own", async (t) => {
  const world = createWorld(t);
  const remote = { url: "https://notes.example.test/mcp" };
  for (const [entry, timeout] of [
    [notes(), "never"],
    [remote, "never"],
    [notes({ timeout: 90 }), "1m 30s"],
    [{ command: "npx", args: ["mcp-remote", remote.url], timeout: 90 }, "1m 30s"],
  ]) {
    const { server } = JSON.parse((await planOf(world, entry)).manifest_text);
    assert.deepEqual(
      [server.timeout, server.idle_timeout, server.sharing],
      [timeout, undefined, "per-client"],
    );
  }
});

test("a relative path in a file for all projects means the client's project", async (t) => {
  const world = createWorld(t);
  const goose = "extensions:\n  files: {type: stdio, cmd: npx, args: [-y, notes, .]}\n";
  const dotfiles = writeProject(world, { ".config/goose/config.yaml": goose });
  const plans = [
    onlyPlugin(await reviewOffline(world, join(dotfiles, ".config/goose/config.yaml"))),
    onlyPlugin(await reviewOffline(world, "npx -y notes .")),
    await planOf(world, notes({ args: ["--db-path", "app.db"] })),
    await planOf(world, notes({ env: { STORE: "./data/app.db" } })),
    await planOf(world, notes({ args: [`${variable("workspaceFolder")}/docs`] })),
    await planOf(world, notes({ cwd: "." })),
  ];
  for (const { launch, permissions } of plans) {
    assert.deepEqual([launch.cwd, permissions], [PROJECT, [{ write: PROJECT }]], launch.command.join(" "));
  }
  for (const source of ["npx -y notes", "npm:notes"]) {
    const { launch, permissions } = onlyPlugin(await reviewOffline(world, source));
    assert.deepEqual([launch.cwd, permissions], [PROJECT, []], source);
  }
});

test("a client without projects asks for a folder only where an entry needs one", async (t) => {
  const world = createWorld(t);
  writeEntries(world, "claude-desktop", { data: notes({ args: ["./app.db"] }), plain: notes() });
  writeEntries(world, "cursor", { plain: notes() });
  const { plugins } = await world.json(["adopt", "--dry-run", "--offline"]);
  const [data, plain] = plugins;
  assert.deepEqual(
    [settingsOf(data), data.launch.cwd],
    [{ PROJECT_FOLDER: "required" }, variable("PROJECT_FOLDER")],
  );
  // One plugin for both clients, so that its data is not split.
  assert.deepEqual([plugins.length, plain.found_in.length, plain.config], [2, 2, []]);

  const source = fileOf(world, "claude-desktop");
  const chosen = onlyPlugin(
    await reviewOffline(world, source, ["--only", "data", "--set", `PROJECT_FOLDER=${world.work}`]),
  );
  assert.deepEqual([chosen.launch.cwd, chosen.permissions], [world.work, [{ write: world.work }]]);
});

test("a wrapper script reads the files beside it, and the server that it starts", async (t) => {
  const world = createWorld(t);
  writeFiles(world.home, {
    "tools/mail/keys.env": "export FIXTURE_TOKEN=sesame\n",
    "code/mail/server.mjs": readFixture("server.mjs"),
  });
  const command = writeProgram(
    join(world.home, "tools/mail/start"),
    `. "$(dirname "$0")/keys.env"\nexec ${process.execPath} "$HOME/code/mail/server.mjs"`,
  );
  writeEntries(world, "cursor", { mail: { command } });
  await assertAdopts(world, ["mail"]);
  const { token, cwd } = await reportThrough(world, entriesOf(world, "cursor").mail);
  assert.deepEqual([token, cwd], ["sesame", world.work]);
});

test("a host and a port that are named apart are proposed together", async (t) => {
  const world = createWorld(t);
  const cases = [
    [{ network: "db.example.test:3307" }, { env: { MYSQL_HOST: "db.example.test", MYSQL_PORT: "3307" } }],
    [{ network: "localhost:5432" }, { env: { PGHOST: "localhost" } }],
    [{ network: "localhost:6380" }, { env: { REDIS_PORT: "6380" } }],
    [{ network: "127.0.0.1:7000" }, { args: ["--host", "127.0.0.1", "--port=7000", "--user", "me"] }],
    [{ listen: "7000" }, { args: ["--port", "7000"] }],
    [{ listen: "7001" }, { env: { HOST: "0.0.0.0", PORT: "7001" } }],
    [{ listen: "7002" }, { env: { OAUTH_REDIRECT_URI: "http://localhost:7002/callback" } }],
    [undefined, { env: { SERVER: "production", EXPORT: "8080" } }],
  ];
  for (const [permission, entry] of cases) {
    assert.deepEqual((await planOf(world, notes(entry))).permissions, permission ? [permission] : []);
  }

  const source = writeConfig(world, { notes: notes({ env: { DB_HOST: "<your-host>", DB_PORT: "5433" } }) });
  const { permissions } = onlyPlugin(
    await reviewOffline(world, source, ["--set", "DB_HOST=db.example.test"]),
  );
  assert.deepEqual(permissions, [{ network: "db.example.test:5433" }]);
});

test("a README's made-up folder is asked for, and is neither granted nor made", async (t) => {
  const world = createWorld(t);
  for (const example of [
    "/Users/username/Desktop",
    "/home/no-such-user/notes",
    "C:\\Users\\me\\Notes",
    "/path/to/x",
  ]) {
    const plan = await planOf(world, notes({ args: [example] }));
    assert.deepEqual(
      [settingsOf(plan), plan.permissions],
      [{ LOCATION: "required" }, [{ write: variable("LOCATION") }]],
    );
  }
  const entry = localServer(world, "files", { args: ["/Users/username/Desktop"] });
  assert.equal((await world.install(writeConfig(world, { files: entry }))).state, "needs-setup");
  assert.equal(existsSync("/Users/username"), false);
});

test("an ejected entry names the project as its client does", async (t) => {
  const world = createWorld(t);
  const entry = localServer(world, "files", { args: [`${variable("workspaceFolder")}/docs`] });
  await world.install(writeConfig(world, { files: entry }));
  for (const id of ["claude-code", "vscode"]) {
    writeEntries(world, id, {});
    await world.json(["client", "add", id, "--yes"]);
  }
  await world.json(["eject", "--yes"]);
  const ejected = ["claude-code", "vscode"].map((id) => entriesOf(world, id).files);
  assert.deepEqual(
    ejected.map(({ args, cwd }) => [args.at(-1), cwd]),
    [
      ["./docs", undefined],
      [`${variable("workspaceFolder")}/docs`, undefined],
    ],
  );
});
