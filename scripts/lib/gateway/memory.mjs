// What a gateway's own processes hold, without the servers behind it.

import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { mebibytes } from "../bench.mjs";

/** A helper may end while it is being read. */
function unlessGone(read, fallback) {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes(error.code)) return fallback;
    throw error;
  }
}

const readProc = (path) => unlessGone(() => readFileSync(`/proc/${path}`, "utf8"), "");

const parentOf = (pid) => /^PPid:\s+(\d+)/m.exec(readProc(`${pid}/status`))?.[1];
const isServer = (pid) => basename(readProc(`${pid}/cmdline`).split("\0")[1] ?? "") === "server.py";

/** The PSS of all below `pid` that is no server, in MiB. */
export function helpersMebibytes(pid) {
  const processes = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((id) => ({ id, parent: parentOf(id) }));
  const below = (above) =>
    processes
      .filter(({ id, parent }) => parent === above && !isServer(id))
      .reduce((sum, { id }) => sum + unlessGone(() => mebibytes(id, "Pss"), 0) + below(id), 0);
  return below(String(pid));
}
