// Entries that run `npx` or `uvx`, with and without Plugyard.

import { once } from "node:events";
import { createInterface } from "node:readline";
import { writeManifest } from "./plugins.mjs";
import { start } from "./programs.mjs";
import { textOf } from "./world.mjs";

/** A lone manifest for a command, given as its words. */
export function commandManifest(world, [command, ...args], manifest = {}) {
  return writeManifest(world, { name: "fixture", server: { command, args }, ...manifest });
}

/** What a fixture server says about itself when a client starts it with this command. */
export async function reportDirectly(world, [command, ...args]) {
  const { child, output, done } = start(command, args, { cwd: world.work, env: world.env, input: null });
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "report", arguments: {} } };
  child.stdin.write(`${JSON.stringify(request)}\n`);
  const ended = done.then(() => []);
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), ended]);
  child.stdin.end();
  await done;
  if (!line) throw new Error(`${command} gave no answer:\n${output.stderr}`);
  return JSON.parse(textOf(JSON.parse(line).result));
}
