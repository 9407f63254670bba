// Starts run.mjs in namespaces of its own: a network with only loopback, and files and processes that end with it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { resultsFolder } from "./paths.mjs";
import { relayToRegistries } from "./registries.mjs";

const NAMESPACES = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];
const SET_UP = "ip link set lo up && mount -t tmpfs scratch /var/tmp && export TMPDIR=/var/tmp";
const LAST_ID = "/proc/sys/kernel/ns_last_pid";
// The shell stays as the first process, to collect those whose parents have ended.
const firstProcess = (lastId) => [
  "sh",
  "-c",
  `${SET_UP} && echo ${lastId} > ${LAST_ID} && "$@"; exit $?`,
  "sh",
];
const SCRIPT = fileURLToPath(new URL("run.mjs", import.meta.url));

/** A definition as text, without its layout and its masks, which change nothing in a run. */
export function scenarioOf({ varies, ...server }, version) {
  const text = JSON.stringify(server, (_, value) => (value instanceof Function ? String(value) : value));
  return `${version} ${text.replaceAll(/\\n|[\s,]/g, "")}`;
}

/**
 * Returns the run's outcome, and keeps it with its log as `LABEL.json` and `LABEL.log`.
 * With `reuse`, a good outcome of the same scenario and version stands in for the run.
 */
export async function runIsolated(server, label, { reuse, ...options }) {
  const folder = resultsFolder(server);
  const log = join(folder, `${label}.log`);
  const kept = join(folder, `${label}.json`);
  const scenario = scenarioOf(server, options.downloaded.version);
  const earlier = reuse && existsSync(kept) && JSON.parse(readFileSync(kept, "utf8"));
  if (earlier?.scenario === scenario && earlier.steps.every((step) => step.works !== false)) return earlier;
  mkdirSync(folder, { recursive: true });
  writeFileSync(log, "");
  const request = JSON.stringify({ name: server.name, entry: server.entry, log, ...options });
  // A new namespace would hand out the same process ids each time, as no computer does.
  const shell = firstProcess(label === "direct" ? 1000 : 9000);
  const child = spawn("unshare", [...NAMESPACES, ...shell, process.execPath, SCRIPT, request], {
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let outcome;
  let closeRelay;
  child.on("message", (message, listener) => {
    if (message === "open") closeRelay = relayToRegistries(listener);
    else if (message === "close") closeRelay();
    else outcome = message.outcome;
    child.send("done");
  });
  const [errors] = await Promise.all([text(child.stderr), once(child, "exit")]);
  closeRelay?.();
  if (!outcome) throw new Error(`The ${label} run of ${server.name} broke off.\n${errors}`);
  writeFileSync(kept, JSON.stringify({ ...outcome, scenario }, null, 2));
  return outcome;
}
