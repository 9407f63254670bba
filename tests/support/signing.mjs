// Signs with the stock `minisign` and `sha256sum`, as a publisher would.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesUnder } from "./files.mjs";
import { stdoutOf } from "./programs.mjs";

export async function createPublisher(world) {
  const folder = mkdtempSync(join(world.folder("keys"), "publisher-"));
  const keyFile = join(folder, "minisign.pub");
  const secretFile = join(folder, "minisign.key");
  await stdoutOf("minisign", ["-G", "-W", "-p", keyFile, "-s", secretFile]);
  const [comment, key] = readFileSync(keyFile, "utf8").split("\n");

  /** Writes `<file>.minisig`, and returns the file. */
  async function sign(file) {
    await stdoutOf("minisign", ["-S", "-s", secretFile, "-m", file]);
    return file;
  }

  /** Writes SHA256SUMS and its signature, and returns the folder. */
  async function signFolder(plugin) {
    await sign(await writeChecksums(plugin));
    return plugin;
  }

  // minisign leaves out an id's leading zeros.
  const id = comment.split(" ").at(-1).padStart(16, "0");
  return { key, keyFile, id, sign, signFolder };
}

export async function writeChecksums(folder) {
  const files = filesUnder(folder).filter((path) => !path.startsWith("SHA256SUMS"));
  writeFileSync(join(folder, "SHA256SUMS"), await stdoutOf("sha256sum", files, { cwd: folder }));
  return join(folder, "SHA256SUMS");
}
