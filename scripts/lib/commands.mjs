// Runs the steps of a script, and stops at the first that fails.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { checkout } from "./paths.mjs";

const isWindows = process.platform === "win32";

export function say(text) {
  console.error(text);
}

export function fail(text) {
  say(`\n${text}`);
  process.exit(1);
}

function spawn(program, args, options) {
  // On Windows these two are batch files, which only a shell starts.
  const shell = isWindows && ["npm", "npx"].includes(program);
  return spawnSync(program, args, { cwd: checkout, shell, ...options });
}

export function step(program, args, options) {
  const line = [program, ...args].join(" ");
  say(`\n$ ${line}`);
  const { status, signal, error } = spawn(program, args, { stdio: "inherit", ...options });
  if (error) fail(`${program} could not be started: ${error.message}`);
  if (status !== 0) fail(`Failed with ${signal ?? `exit code ${status}`}: ${line}`);
}

/** What a program prints, or null if it fails or is missing. */
export function ask(program, args) {
  const { status, stdout } = spawn(program, args, { encoding: "utf8" });
  return status === 0 ? stdout : null;
}

export function isOnPath(program) {
  const file = isWindows ? `${program}.exe` : program;
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, file)));
}
