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
import { newVault, openBackups, openVault, sealBackups, VAULT_KEY } from "./vault.mjs";

const KEPT = /^(state|home)\//;
const PASSING = /^state\/(run|tmp|reviews|service\.log)|^home\/\.(profile|npm|cache)|-journal$/;

const hide = (text, places) =>
  Object.entries(places).reduce((all, [name, value]) => all.replaceAll(value, `@${name}@`), text);
const fillIn = (text, places) => text.replace(/@([A-Z_]+)@/g, (whole, name) => places[name] ?? whole);
const dumpName = (path) => basename(path).replace(/db$/, "sql");

async function describe(path, unseal) {
  const found = lstatSync(path);
  if (found.isSymbolicLink()) return { link: readlinkSync(path) };
  const mode = (found.mode & 0o777).toString(8);
  if (found.isDirectory()) return { mode, kind: "folder" };
  if (path.endsWith(".db")) return { mode, kind: "database" };
  if (path.endsWith(VAULT_KEY)) return { mode, kind: "vault-key" };
  if (path.endsWith(".age")) return { mode, sealed: await unseal(path) };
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
  const [files, unseal] = [{}, await openVault(join(root, VAULT_KEY))];
  for (const path of paths.sort()) files[path] = await describe(join(root, path), unseal);
  const backupKey = Object.values(files).find(({ sealed }) => sealed?.startsWith("AGE-SECRET-KEY"))?.sealed;
  const hidden = { ...places, ...(backupKey && { BACKUP_KEY: backupKey }) };
  const write = (name, text) => writeFileSync(join(folder, name), hide(text, hidden));
  mkdirSync(folder);
  for (const path of paths.filter((path) => files[path].kind === "database")) {
    const ask = (command) => stdoutOf("sqlite3", [join(root, path), command]);
    const format = Number(await ask("PRAGMA user_version"));
    write(
      dumpName(path),
      `${await openBackups(await ask(".dump"), backupKey)}PRAGMA user_version = ${format};\n`,
    );
  }
  write("files.json", `${JSON.stringify(files, null, 2)}\n`);
  write("facts.json", `${JSON.stringify(facts, null, 2)}\n`);
}

/** Returns the `facts`. */
export async function restoreRecording(folder, root, places) {
  const vault = await newVault();
  const read = (name) =>
    fillIn(readFileSync(join(folder, name), "utf8"), { ...places, BACKUP_KEY: vault.backupKey });
  const load = async (path) => {
    const input = await sealBackups(read(dumpName(path)), vault.backupKey);
    await stdoutOf("sqlite3", ["-bail", path], { input });
  };
  const files = JSON.parse(read("files.json"));
  for (const [name, { mode, kind, link, lines, base64, sealed }] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(kind === "folder" ? path : dirname(path), { recursive: true, mode: 0o700 });
    if (link) symlinkSync(link, path);
    else if (kind === "database") await load(path);
    else if (kind === "vault-key") writeFileSync(path, vault.key);
    else if (sealed) writeFileSync(path, await vault.seal(sealed));
    else if (!kind) writeFileSync(path, lines?.join("\n") ?? Buffer.from(base64, "base64"));
    if (mode) chmodSync(path, mode);
  }
  return JSON.parse(read("facts.json"));
}
