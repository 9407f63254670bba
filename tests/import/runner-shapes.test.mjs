// Commands that have a package runner somewhere inside them.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readFixture } from "../support/files.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { createWorld, warningCodes } from "../support/world.mjs";
import {
  assertVariables,
  launchOf,
  markerOf,
  onlyPlugin,
  reviewOffline,
  settingsOf,
  writeConfig,
  writeProject,
} from "./support/sources.mjs";

const SECRET = "q7Zp3kLm9Xv2Tn8Rw4Yb";

/** A server whose label is what the Python `expression` gives. */
const pythonServer = (expression) =>
  `${readFixture("server.py").replace('"unpackaged"', expression)}\nmain()\n`;

test("a shell or env that only starts a runner is taken away", async (t) => {
  const world = createWorld(t);
  const review = async (words, env) => {
    const notes = { command: words[0], args: words.slice(1), env };
    return onlyPlugin(await reviewOffline(world, writeConfig(world, { notes })));
  };
  const folder = world.folder("home/my notes");
  const script = `cd '${folder}' && export MODE=fast; LEVEL=2 exec npx -y notes ~/x "a b" 2>/dev/null`;
  const plan = await review(["bash", "-lc", script]);
  assert.deepEqual(plan.launch.command, ["npx", "-y", "notes", join(world.home, "x"), "a b"]);
  assert.equal(plan.launch.cwd, folder);
  assertVariables(plan.launch.env, { MODE: "fast", LEVEL: "2" });

  const withSecret = await review(["sh", "-c", 'uvx notes --token "$API_KEY"'], { API_KEY: SECRET });
  assert.equal(launchOf(withSecret), "uvx notes --token <API_KEY>");
  assert.deepEqual(settingsOf(withSecret), { API_KEY: "required secret" });
  assert.doesNotMatch(JSON.stringify(withSecret), new RegExp(SECRET));

  const wrapped = await review(["/usr/bin/env", "-u", "OLD", "A=1", "uvx", "--directory", folder, "notes"]);
  assert.deepEqual([launchOf(wrapped), wrapped.launch.cwd], ["uvx notes", folder]);
  assert.ok(warningCodes(await review(["sh", "-c", "npx notes | tee log"])).includes("not-pinned"));
});

test("an entry that names its own registry is not installed from another", async (t) => {
  const world = createWorld(t);
  const notes = { command: "uvx", args: ["notes"], env: { UV_INDEX_URL: "https://index.example.test" } };
  const { plugins, skipped } = await reviewOffline(world, writeConfig(world, { notes }));
  assert.deepEqual(plugins, []);
  assert.match(skipped[0].reason, /UV_INDEX_URL/);
});

test("the packages of `uv run --with`, of a script's header and of its project are locked", async (t) => {
  const world = createWorld(t, { uv: true });
  const index = await startPythonIndex(world);
  for (const name of ["one", "two"]) index.publish({ name, version: "1.0.0" });
  const server = pythonServer('__import__("one").VERSION + __import__("beside").WORD');
  const project = (files) =>
    writeProject(world, { "beside.py": 'WORD = "!"', "server.py": server, ...files });
  const header = '# /// script\n# dependencies = [\n#   "one",\n# ]\n# ///\n';
  const pyproject = '[project]\nname = "own"\nversion = "1"\ndependencies = ["one"]\n';
  const commands = {
    with: ["run", "--with", "two,one", join(project(), "server.py")],
    header: ["run", join(project({ "server.py": header + server }), "server.py")],
    project: ["--directory", project({ "pyproject.toml": pyproject }), "run", "--with=two", "server.py"],
  };
  for (const [name, args] of Object.entries(commands)) {
    await world.install(writeConfig(world, { [name]: { command: "uv", args: [...args, markerOf(world)] } }));
  }
  await world.json(["service", "stop"]);
  index.stop();
  world.hidePrograms(/^uvx?$/);
  for (const name of Object.keys(commands)) assert.equal((await world.report(name)).label, "1.0.0!", name);
});

test("`uv run` in a project uses its environment, also after the project is edited", async (t) => {
  const world = createWorld(t, { uv: true });
  const index = await startPythonIndex(world);
  index.publish({ name: "one" });
  const cwd = writeProject(world, {
    "pyproject.toml": '[project]\nname = "own"\nversion = "1"\ndependencies = ["one"]\n',
    "server.py": pythonServer('__import__("one").VERSION'),
  });
  const args = ["run", "--directory", cwd, "server.py", markerOf(world)];
  const source = writeConfig(world, { own: { command: "uv", args } });
  assert.match((await world.installFails("source-not-found", source)).text, /uv sync/);
  await stdoutOf("uv", ["sync"], { cwd, env: world.env });
  await world.install(source);

  await world.json(["service", "stop"]);
  appendFileSync(join(cwd, "pyproject.toml"), '[dependency-groups]\ndev = ["two"]\n');
  assert.equal((await world.report("own")).label, "1.0.0");
});
