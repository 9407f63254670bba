// Reads which version of a package is really installed.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** `folder` holds `node_modules`. */
export function npmVersion(folder, name) {
  return JSON.parse(readFileSync(join(folder, "node_modules", name, "package.json"), "utf8")).version;
}

export function pythonVersion(venv, name) {
  const [python] = readdirSync(join(venv, "lib"));
  const prefix = `${name.replaceAll("-", "_")}-`;
  const record = readdirSync(join(venv, "lib", python, "site-packages")).find((file) =>
    file.startsWith(prefix),
  );
  return record.slice(prefix.length, -".dist-info".length);
}
