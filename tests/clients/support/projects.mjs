// Projects with configuration files of their own.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../support/files.mjs";
import { stdoutOf } from "../../support/programs.mjs";

/** Writes each of `files`, a value or a text, and returns the project's folder. */
export function writeProject(folder, files) {
  const asText = (content) => (typeof content === "string" ? content : JSON.stringify(content, null, 2));
  const texts = Object.entries(files).map(([name, content]) => [name, asText(content)]);
  return writeFiles(folder, Object.fromEntries(texts));
}

export const textOfFile = (...path) => readFileSync(join(...path), "utf8");

export const git = (world, folder, ...args) => stdoutOf("git", args, { cwd: folder, env: world.env });

/** Makes `folder` a repository in which git tracks `files`. */
export async function track(world, folder, ...files) {
  await git(world, folder, "init", "--quiet");
  await git(world, folder, "add", "--", ...files);
}
