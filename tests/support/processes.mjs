// Finds processes by their arguments, because a pid reported from inside a sandbox means nothing outside.

import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

function argvOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").slice(0, -1);
  } catch {
    return [];
  }
}

/** A zombie has no arguments, so it counts as gone. */
export function isAlive(pid) {
  return argvOf(pid).length > 0;
}

/** Every process with `marker` in an argument: a server, its children and any wrapper around it. */
export function processesWith(marker) {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), argv: argvOf(name) }))
    .filter(({ argv }) => argv.some((argument) => argument.includes(marker)));
}

/** The fixture servers alone. */
export function serversWith(marker) {
  return processesWith(marker).filter(({ argv }) => basename(argv[1] ?? "") === "server.mjs");
}

export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
