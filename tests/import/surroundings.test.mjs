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

test("a relative path in a file for all projects means the client's project", async (t) => {
  const world = createWorld(t);
  const goose = "extensions:\n  files: {type: stdio, cmd: npx, args: [-y, notes, .]}\n";
  const dotfiles = writeProject(world, { ".config/goose/config.yaml": goose });
  const plans = [
    onlyPlugin(await reviewOffline(world, join(dotfiles, ".config/goose/config.yaml"))),
    onlyPlugin(await reviewOffline(world, "npx -y notes .")),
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

test("a README's made-up folder is asked for, and is neither granted nor made", async (t) => {
  const world = createWorld(t);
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
