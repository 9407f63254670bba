// Serves the upstream fixture through the HTTP endpoint while a command runs, and gives that its `--url`.
// Arguments: the fixture's era, its `sharing`, then the command.

import { fileURLToPath } from "node:url";
import { readFiles, writeFiles } from "../../support/files.mjs";
import { newFolder, toYaml } from "../../support/plugins.mjs";
import { run } from "../../support/programs.mjs";
import { createWorld } from "../../support/world.mjs";

const [era, sharing, program, ...args] = process.argv.slice(2);
const world = createWorld();
try {
  const server = { command: "node", args: ["./server.mjs", era, world.marker], sharing };
  const project = writeFiles(newFolder(world), {
    ...readFiles(fileURLToPath(new URL("../upstream", import.meta.url))),
    "plugin.yaml": toYaml({ name: "upstream", version: "1.0.0", server }),
  });
  // Linked, so that its list changes are followed.
  await world.install(project, ["--link"]);
  await world.json(["http", "on"]);
  const { url, token } = await world.json(["http", "add", "suite", "--plugin", "upstream"]);
  const { stdout, stderr } = await run(program, [...args, "--url", `${url}/${token}`]);
  console.log(stdout, stderr);
} finally {
  await world.close();
}
