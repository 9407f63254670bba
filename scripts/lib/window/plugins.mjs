// What the measured window shows.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../tests/support/files.mjs";
import { newFolder } from "../../../tests/support/plugins.mjs";

const SERVER = readFileSync(new URL("server.py", import.meta.url));
const USUAL_TOOLS = 25;
const AT_ONCE = 3;

export function installPlugin(world, name, tools) {
  const server = { command: "python3", args: ["server.py", String(tools)] };
  const manifest = JSON.stringify({ name, version: "1.0.0", description: "A server to be listed", server });
  return world.install(writeFiles(newFolder(world), { "plugin.json": manifest, "server.py": SERVER }));
}

/** Installs until there are `count`. */
export async function installPlugins(world, count) {
  let next = (await world.installedNames()).length;
  const worker = async () => {
    while (next < count) await installPlugin(world, `plugin-${next++}`, USUAL_TOOLS);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

/** Straight into the file, since the service leaves out what a plugin prints this fast. One line in 50 wraps. */
export function writeLog(world, name, count) {
  const lines = Array.from({ length: count }, (_, number) => {
    const time = new Date(Date.now() - (count - number) * 100).toISOString();
    const text = `GET /records/${number} took ${number % 97} ms${number % 50 ? "" : ", slowly".repeat(25)}`;
    return `${JSON.stringify({ time, origin: "plugin", text })}\n`;
  });
  writeFiles(join(world.state, "logs"), { [`${name}.log`]: lines.join("") });
}
