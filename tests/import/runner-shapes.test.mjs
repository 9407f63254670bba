// Commands that have a package runner somewhere inside them.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readFixture } from "../support/files.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { createWorld } from "../support/world.mjs";
import { markerOf, writeConfig, writeProject } from "./support/sources.mjs";

/** A server whose label is what the Python `expression` gives. */
const pythonServer = (expression) =>
  `${readFixture("server.py").replace('"unpackaged"', expression)}\nmain()\n`;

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
