// A user's state and files as text: a dump of each database, and `files.json` for the rest.
// `places` maps each placeholder's name to what it stands for, on the computer that writes or reads.

import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { stdoutOf } from "../../support/programs.mjs";

const KEPT = /^(state|home)\//;
const PASSING = /^state\/(run|tmp|reviews|service\.log)|^home\/\.(profile|npm|cache)|-journal$/;

const hide = (text, places) =>
  Object.entries(places).reduce((all, [name, value]) => all.replaceAll(value, `@${name}@`), text);
const fillIn = (text, places) => text.replace(/@([A-Z_]+)@/g, (whole, name) => places[name] ?? whole);
const dumpName = (path) => basename(path).replace(/db$/, "sql");

function describe(path) {
  const found = lstatSync(path);
  if (found.isSymbolicLink()) return { link: readlinkSync(path) };
  const mode = (found.mode & 0o777).toString(8);
  if (found.isDirectory()) return { mode, kind: "folder" };
  if (path.endsWith(".db")) return { mode, kind: "database" };
  const bytes = readFileSync(path);
  return isUtf8(bytes)
    ? { mode, lines: String(bytes).split("\n") }
    : { mode, base64: bytes.toString("base64") };
}

/** `facts` is whatever the test will need to know. */
export async function writeRecording(folder, root, places, facts) {
  const paths = readdirSync(root, { recursive: true }).filter(
    (path) => KEPT.test(path) && !PASSING.test(path),
  );
  const files = Object.fromEntries(paths.sort().map((path) => [path, describe(join(root, path))]));
  const write = (name, text) => writeFileSync(join(folder, name), hide(text, places));
  mkdirSync(folder);
  for (const path of paths.filter((path) => files[path].kind === "database")) {
    const ask = (command) => stdoutOf("sqlite3", [join(root, path), command]);
    const format = Number(await ask("PRAGMA user_version"));
    write(dumpName(path), `${await ask(".dump")}PRAGMA user_version = ${format};\n`);
  }
  write("files.json", `${JSON.stringify(files, null, 2)}\n`);
  write("facts.json", `${JSON.stringify(facts, null, 2)}\n`);
}

/** Returns the `facts`. */
export async function restoreRecording(folder, root, places) {
  const read = (name) => fillIn(readFileSync(join(folder, name), "utf8"), places);
  for (const [name, { mode, kind, link, lines, base64 }] of Object.entries(JSON.parse(read("files.json")))) {
    const path = join(root, name);
    mkdirSync(kind === "folder" ? path : dirname(path), { recursive: true, mode: 0o700 });
    if (link) symlinkSync(link, path);
    else if (kind === "database") await stdoutOf("sqlite3", ["-bail", path], { input: read(dumpName(name)) });
    else if (!kind) writeFileSync(path, lines?.join("\n") ?? Buffer.from(base64, "base64"));
    if (mode) chmodSync(path, mode);
  }
  return JSON.parse(read("facts.json"));
}
