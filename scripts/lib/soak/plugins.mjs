// The plugins under the soak, and their processes.

import { readFileSync } from "node:fs";
import { writeFiles } from "../../../tests/support/files.mjs";
import { newFolder } from "../../../tests/support/plugins.mjs";
import { processesWith, serversWith } from "../../../tests/support/processes.mjs";
import { FULL_ACCESS } from "../../../tests/support/world.mjs";

/** Nothing is ever done to it, so only the service's death may fail one of its calls. */
export const BYSTANDER = { name: "bystander", timeoutMs: 20_000 };

export const VICTIMS = [
  { name: "confined", timeoutMs: 1000 },
  { name: "unconfined", timeoutMs: 1000, mode: "host", hasChild: true },
  { name: "per-client", timeoutMs: 1000, sharing: "per-client", maxClients: 2 },
];

export const PLUGINS = [BYSTANDER, ...VICTIMS];

export const approvalOf = ({ mode }) => (mode === "host" ? FULL_ACCESS : []);

/** Writes a version of `plugin` to a new folder, and returns that. */
export function release(world, { name, timeoutMs, mode, sharing, hasChild }, number) {
  const args = ["server.mjs", name, world.marker, ...(hasChild ? ["--with-child"] : [])];
  const server = { command: "node", args, mode, sharing, timeout: `${timeoutMs}ms` };
  return writeFiles(newFolder(world), {
    "plugin.json": JSON.stringify({ name, version: `1.0.${number}`, server }),
    "server.mjs": readFileSync(new URL("server.mjs", import.meta.url)),
  });
}

export function serversOf(world, { name }) {
  return serversWith(world.marker).filter(({ argv }) => argv[2] === name);
}

export function childrenOf(world, { name }) {
  return processesWith(world.marker).filter(({ argv }) => argv[3] === "child" && argv[4] === name);
}
