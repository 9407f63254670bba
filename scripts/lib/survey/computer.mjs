// The user's computer as each run finds it: a home with git's identity, a few documents and two projects.

import { join } from "node:path";
import { writeFiles } from "../../../tests/support/files.mjs";
import { stdoutOf } from "../../../tests/support/programs.mjs";
import { createWorld } from "../../../tests/support/world.mjs";

export const PROJECTS = ["alpha", "beta"];
export const projectFolder = (world, name) => join(world.home, "code", name);

const HOME_FILES = {
  ".gitconfig": "[user]\n\tname = Survey User\n\temail = user@example.test\n[init]\n\tdefaultBranch = main\n",
  ".config/git/ignore": "*.scratch\n",
  ".local/share/.keep": "",
  "Documents/todo.txt": "Water the plants.\n",
};

const projectFiles = (name) => ({
  "README.md": `# ${name}\n\nThe ${name} project.\n`,
  "package.json": `${JSON.stringify({ name, type: "module", private: true })}\n`,
  "src/main.js": `export function ${name}Greeting(who) {\n  const unused = 1;\n  return "Hello, " + who;\n}\n`,
  "src/prices.py": `def ${name}_total(prices):\n    return sum(prices)\n`,
  "data/sales.csv": `item,amount\n${name} tea,${name.length}\n${name} cake,7\n`,
});

async function makeProject(world, name, more) {
  const cwd = writeFiles(projectFolder(world, name), { ...projectFiles(name), ...more });
  const date = "2024-01-01T00:00:00Z";
  const env = { ...world.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  await stdoutOf("sh", ["-c", "git init -q && git add -A && git commit -qm Start"], { cwd, env });
}

export async function makeComputer(server, downloaded) {
  const world = createWorld(null, { state: "home/.local/share/plugyard", uv: true, asUser: true });
  Object.assign(world.env, downloaded.env);
  world.setPath(downloaded.env.PATH);
  // Each is then where a user has it.
  delete world.env.npm_config_cache;
  delete world.env.PLUGYARD_HOME;
  writeFiles(world.home, { ...HOME_FILES, ...server.homeFiles });
  // A copy, since a server may save beside its code. npx trusts its cache by the times of the files.
  if (downloaded.npmFolder)
    await stdoutOf("cp", ["-RP", "--preserve=timestamps", downloaded.npmFolder, join(world.home, ".npm")]);
  for (const name of PROJECTS) await makeProject(world, name, server.projectFiles?.(name));
  return world;
}
