// Help, completion, colour and progress.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { test } from "node:test";
import { cliBinary } from "../../scripts/lib/paths.mjs";
import { fixturePlugin, packFolder } from "../support/plugins.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { startSecureSite } from "../support/site.mjs";
import { onTerminal } from "../support/terminal.mjs";
import { createWorld } from "../support/world.mjs";

/** What bash offers for the last word. */
async function completions(world, ...words) {
  const script = `
    source <(plugyard completions bash)
    COMP_WORDS=(plugyard "$@") COMP_CWORD=$# COMP_TYPE=9
    $(complete -p plugyard | sed 's/.*-F \\([^ ]*\\).*/\\1/') plugyard "\${COMP_WORDS[-1]}" 2>/dev/null
    printf '%s\\n' "\${COMPREPLY[@]}"`;
  const env = { ...world.env, PATH: `${dirname(cliBinary)}${delimiter}${world.env.PATH}` };
  return (await stdoutOf("bash", ["-c", script, "bash", ...words], { env, cwd: world.work }))
    .trim()
    .split("\n");
}

test("bash completes commands, flags, and the user's own names", async (t) => {
  const world = createWorld(t);
  for (const shell of ["bash", "zsh", "fish", "elvish", "powershell"]) {
    assert.match((await world.run(["completions", shell])).stdout, /PLUGYARD_COMPLETE/);
  }
  assert.equal(existsSync(world.state), false);

  await world.install(fixturePlugin(world));
  await world.json(["profile", "create", "work"]);
  const cases = [
    [["rollb"], "rollback"],
    [["remove", "--keep"], "--keep-data"],
    [["logs", "fix"], "fixture"],
    [["connect", "--profile", "w"], "work"],
    [["client", "add", "curs"], "cursor"],
    [["install", "filesy"], "filesystem"],
  ];
  for (const [words, expected] of cases) assert.deepEqual(await completions(world, ...words), [expected]);
});

test("help has examples, and a slip gets a suggestion", async (t) => {
  const world = createWorld(t);
  assert.match((await world.run(["client", "add", "--help"])).stdout, /Examples:\n {2}plugyard client add /);
  assert.match((await world.run(["instal"])).stderr, /similar.*'install'/);
  assert.match((await world.run(["review", "filesytem"])).stderr, /Did you mean `filesystem`/);
  await world.install(fixturePlugin(world));
  assert.match((await world.run(["show", "fixtrue"])).stderr, /Did you mean `fixture`/);
});

test("a terminal gets colour, unless NO_COLOR is set", async (t) => {
  const world = createWorld(t);
  const hasColour = async (args) => (await onTerminal(world, args, [])).stdout.includes("\x1b[");
  const commands = [["--help"], ["show", "absent"], ["catalog", "list"]];
  for (const args of commands) assert.equal(await hasColour(args), true, args.join(" "));
  world.env.NO_COLOR = "1";
  for (const args of commands) assert.equal(await hasColour(args), false, args.join(" "));
});

test("a download shows a bar on a terminal, and nothing in a pipe", async (t) => {
  const world = createWorld(t);
  const site = await startSecureSite(world);
  const large = fixturePlugin(world, { files: { "ballast.txt": randomBytes(200_000).toString("hex") } });
  site.pages.set("/a.plugyard", { body: readFileSync(packFolder(world, large)) });
  world.env.SSL_CERT_FILE = site.authority;
  const args = ["review", `${site.url}/a.plugyard`];
  assert.match((await onTerminal(world, args, [])).stdout, /Downloading .*█.* 100%/);
  assert.equal((await world.run(args)).stderr, "");
});
