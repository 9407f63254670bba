// Finds processes that should have ended.

import { setTimeout as sleep } from "node:timers/promises";
import { isAlive, processesWith } from "../../../tests/support/processes.mjs";
import { childrenOf, PLUGINS, serversOf } from "./plugins.mjs";

async function expectNone({ findings, patience }, what, find) {
  const deadline = Date.now() + patience.restartMs;
  while (find().length > 0 && Date.now() < deadline) await sleep(50);
  for (const { pid, argv } of find()) findings.add("orphan", `${what}: ${pid}, ${argv.slice(-6).join(" ")}`);
}

export function expectEnded(soak, processes) {
  return expectNone(soak, "outlived its service", () => processes.filter(({ pid }) => isAlive(pid)));
}

/** Between rounds a plugin has one server, or one for each of its clients, and each server one child at most. */
export function expectNoSpares(soak) {
  const spares = (plugin) =>
    [serversOf, childrenOf].flatMap((find) => find(soak.world, plugin).slice(plugin.maxClients ?? 1));
  return expectNone(soak, "is one too many", () => PLUGINS.flatMap(spares));
}

export function expectNothingLeft(soak) {
  const { marker, root } = soak.world;
  return expectNone(soak, "is left at the end", () => [marker, `${root}/`].flatMap(processesWith));
}
