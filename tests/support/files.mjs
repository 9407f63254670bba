import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Writes `{relative path: content}` below `folder`, and returns the folder. */
export function writeFiles(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function writeProgram(path, shellText) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${shellText}\n`, { mode: 0o755 });
  return path;
}

/** A running service may delete something between listing it and reading it. */
function unlessGone(read, fallback) {
  try {
    return read();
  } catch (error) {
    if (error.code === "ENOENT") return fallback;
    throw error;
  }
}

/** Regular files, as sorted relative paths. Links are not followed. */
export function filesUnder(folder) {
  return unlessGone(() => readdirSync(folder, { withFileTypes: true }), [])
    .flatMap((entry) => {
      if (!entry.isDirectory()) return entry.isFile() ? [entry.name] : [];
      return filesUnder(join(folder, entry.name)).map((path) => `${entry.name}/${path}`);
    })
    .sort();
}

export function readFiles(folder) {
  return Object.fromEntries(filesUnder(folder).map((path) => [path, readFileSync(join(folder, path))]));
}

/** The files that hold `text`, as it is or thinly encoded. */
export function filesHolding(folder, text) {
  const bytes = Buffer.from(text);
  const forms = [bytes, Buffer.from(text, "utf16le"), bytes.toString("hex"), bytes.toString("base64")];
  return filesUnder(folder).filter((path) => {
    const content = unlessGone(() => readFileSync(join(folder, path)), Buffer.alloc(0));
    return forms.some((form) => content.includes(form));
  });
}

export function readFixture(name) {
  return readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
}
