// `npm run bench:refusals`: what seeing a plugin's file operations costs two real servers.
//
// Each runs confined and in `host` mode. The rest of the sandbox costs a start a fixed time, which a server that
// opens almost no file shows, and which is taken off.

import { FULL_ACCESS } from "";
import { connect } from "../tests/support/clients.mjs";
import { writeFiles } from "../tests/support/files.mjs";
import { writeManifest } from "../tests/support/plugins.mjs";
import { stdoutOf } from "../tests/support/programs.mjs";
import {
  describeMachine,
  interleave,
  median,
  milliseconds,
  readArguments,
  releaseProgram,
  withWorld,
} from "./lib/bench.mjs";

const STARTS = 21;
const CALLS = 2001;
const HEAVY_CALLS = 21;
const FOLDERS = 500;
const FILES_IN_EACH = 10;
const MODES = ["host", "confined"];

/** Answers the handshake and any list, in the shell's own words. */
const MINIMAL = `while read -r line; do case $line in *'"id":'*)
  id=\${line#*'"id":'}; id=\${id%%[,\\}]*}
  echo '{"jsonrpc":"2.0","id":'$id',"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"a","version":"1"},"tools":[]}}'
esac; done`;

await withWorld(releaseProgram(readArguments().values.binaries), async (world) => {
  console.log(describeMachine());
  const names = Array.from(
    { length: FOLDERS * FILES_IN_EACH },
    (_, n) => `folder-${n % FOLDERS}/file-${n}.txt`,
  );
  const tree = writeFiles(world.folder("tree"), Object.fromEntries(names.map((name) => [name, name])));
  const commit =
    "git init && git add . && git -c user.name=Bench -c user.email=bench@example.test commit -m Files";
  await stdoutOf("sh", ["-c", commit], { cwd: tree, env: world.env });
  const script = `${writeFiles(world.folder("minimal"), { "server.sh": MINIMAL })}/server.sh`;

  const servers = {
    minimal: { command: "sh", args: [script] },
    node: { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem@2026.8.31", tree] },
    python: { command: "uvx", args: ["mcp-server-git==2026.10.19"] },
  };
  for (const [name, server] of Object.entries(servers)) {
    for (const mode of MODES) {
      const permissions = [{ read: tree }, { read: script }];
      await world.install(
        writeManifest(world, { name: `${name}-${mode}`, server: { ...server, mode }, permissions }),
        mode === "host" ? FULL_ACCESS : [],
      );
    }
  }

  const compare = async (rounds, measure) => (await interleave(rounds, MODES, measure)).map(median);
  const starts = (name) =>
    compare(STARTS, async (mode) => {
      await world.json(["stop", `${name}-${mode}`]);
      return milliseconds(() => world.json(["start", `${name}-${mode}`]));
    });
  const show = (label, [host, confined], remark = `${(confined / host).toFixed(2)}×`) =>
    console.log(`${label}: ${host.toFixed(2)} ms host, ${confined.toFixed(2)} confined; ${remark}`);

  const minimal = await starts("minimal");
  const fixed = minimal[1] - minimal[0];
  show("Start of a shell script", minimal, `${fixed.toFixed(0)} ms for the sandbox itself`);
  for (const name of ["node", "python"]) {
    const [host, confined] = await starts(name);
    show(
      `Start, ${name}`,
      [host, confined],
      `${(confined / (host + fixed)).toFixed(2)}× for seeing refusals`,
    );
  }

  const client = await connect(world, { program: world.command[0] });
  const calls = (rounds, name, tool, args = {}) =>
    compare(rounds, (mode) =>
      milliseconds(async () => {
        const result = await client.callTool({ name: `${name}-${mode}__${tool}`, arguments: args });
        if (result.isError) throw new Error(JSON.stringify(result));
      }),
    );
  show("A call that opens no file", await calls(CALLS, "node", "list_allowed_directories"));
  const paths = names.slice(0, 1000).map((name) => `${tree}/${name}`);
  show("Reading 1,000 files", await calls(HEAVY_CALLS, "node", "read_multiple_files", { paths }));
  show("git status of 5,000 files", await calls(HEAVY_CALLS, "python", "git_status", { repo_path: tree }));
});
