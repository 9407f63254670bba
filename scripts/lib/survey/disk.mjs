// What is on the user's disk, in a form in which two runs can be compared.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { unzipSync } from "fflate";

function describeBytes(bytes) {
  if (!bytes.includes(0)) return bytes.toString();
  return `${bytes.length} bytes, ${createHash("sha256").update(bytes).digest("hex")}`;
}

/** A database or an Office document is shown by what it holds, since its bytes differ from run to run. */
export function describeFile(path) {
  const bytes = readFileSync(path);
  const start = bytes.toString("latin1", 0, 16);
  if (start.startsWith("SQLite format 3")) {
    return execFileSync("sqlite3", [`file:${path}?immutable=1`, ".dump"], { encoding: "utf8" });
  }
  if (start.startsWith("DUCK", 8)) return "a DuckDB database";
  if (!start.startsWith("PK\x03\x04")) return describeBytes(bytes);
  const parts = Object.entries(unzipSync(bytes)).sort(([one], [other]) => one.localeCompare(other));
  return parts.map(([name, part]) => `${name}: ${describeBytes(Buffer.from(part))}`).join("\n");
}

function describeRepository(cwd, env) {
  const git = (...args) =>
    execFileSync("git", ["--no-optional-locks", ...args], { cwd, env, encoding: "utf8" });
  const commits = git(
    "log",
    "--all",
    "--topo-order",
    "--format=%D | %an <%ae> | %cn <%ce> | %s",
    "--name-status",
  );
  return commits + git("status", "--short", "--branch") + git("config", "--local", "--list");
}

function* walk(path, env) {
  const status = lstatSync(path, { throwIfNoEntry: false });
  if (status?.isSymbolicLink()) yield [path, `a link to ${readlinkSync(path)}`];
  else if (status?.isFile()) yield [path, describeFile(path)];
  else if (basename(path) === ".git") yield [path, describeRepository(dirname(path), env)];
  else if (status?.isDirectory()) {
    yield [path, "a folder"];
    for (const name of readdirSync(path).sort()) yield* walk(join(path, name), env);
  }
}

/** Everything in the home folder, with the projects, but for hidden entries at its top that are not `watched`. */
export function readDisk({ home, env }, watched = []) {
  const visible = readdirSync(home).filter((name) => !name.startsWith("."));
  const roots = [...visible.sort(), ...watched].map((name) => join(home, name)).filter(existsSync);
  const entries = roots.flatMap((root) => [...walk(root, env)]);
  return new Map(entries.map(([path, content]) => [`~/${relative(home, path)}`, content]));
}

export function changesBetween(before, after) {
  const changed = [...after].filter(([path, content]) => before.get(path) !== content);
  const removed = [...before.keys()].filter((path) => !after.has(path)).map((path) => [path, "removed"]);
  return Object.fromEntries([...changed, ...removed]);
}
