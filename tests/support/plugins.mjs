// Plugin sources: a lone manifest, a folder with the fixture server, and the same zipped.

import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { readFiles, readFixture, writeFiles } from "./files.mjs";

export const TOKEN_SETTING = { name: "FIXTURE_TOKEN", required: true, secret: true };

/** A manifest's `${NAME}`. */
export function variable(name) {
  return `\${${name}}`;
}

/** Block-style YAML, one top-level key after another. */
export function toYaml(manifest) {
  const lines = Object.entries(manifest).map(([key, value]) => {
    if (typeof value !== "object") return `${key}: ${JSON.stringify(value)}`;
    const items = Array.isArray(value)
      ? value.map((item) => `\n  - ${JSON.stringify(item)}`)
      : Object.entries(value).map(([name, item]) => `\n  ${name}: ${JSON.stringify(item)}`);
    return `${key}:${items.join("") || ` ${JSON.stringify(value)}`}`;
  });
  return `${lines.join("\n")}\n`;
}

export function newFolder(world) {
  return mkdtempSync(join(world.work, "source-"));
}

/** Writes a lone manifest from an object or from ready bytes, and returns its path. */
export function writeManifest(world, manifest, fileName = "lone.yaml") {
  const isReady = typeof manifest === "string" || manifest instanceof Uint8Array;
  const content = isReady ? manifest : toYaml({ version: "1.0.0", ...manifest });
  return join(writeFiles(newFolder(world), { [fileName]: content }), fileName);
}

/** The files of a plugin that runs tests/fixtures/server.mjs with `args`. Other keys go into its manifest. */
export function fixtureFiles(world, { args = [], server, files, ...manifest } = {}) {
  const script = `${variable("PLUGIN_ROOT")}/server.mjs`;
  return {
    "plugin.yaml": toYaml({
      name: "fixture",
      version: "1.0.0",
      description: "A server for tests",
      server: { command: "node", args: [script, world.marker, ...args], ...server },
      ...manifest,
    }),
    "server.mjs": readFixture("server.mjs"),
    ...files,
  };
}

/** Writes `fixtureFiles` to a new folder, and returns it. */
export function fixturePlugin(world, options) {
  return writeFiles(newFolder(world), fixtureFiles(world, options));
}

/** A folder where a fixture may leave traces, with the permission that lets it. */
export function traceFolder(world) {
  const folder = world.folder("traces");
  const path = (name) => join(folder, name);
  const lines = (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8").trim().split("\n") : []);
  return { path, lines, permissions: [{ write: folder }] };
}

/** Zips `{path: content}`, where content may be `[content, fflate options]`. */
export function zip(files) {
  const entry = (content) =>
    Array.isArray(content) ? [Buffer.from(content[0]), content[1]] : Buffer.from(content);
  const entries = Object.entries(files).map(([path, content]) => [path, entry(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

export function writePackage(world, bytes) {
  const path = join(newFolder(world), "fixture.plugyard");
  writeFileSync(path, bytes);
  return path;
}

export function packFolder(world, folder) {
  return writePackage(world, zip(readFiles(folder)));
}

/** A lone manifest that runs the loopback registry's fixture package through `npx` or `uvx`. */
export function packageManifest(world, command, { spec = "fixture-server", args = [], ...manifest } = {}) {
  const own = command === "npx" ? ["-y"] : [];
  const server = { command, args: [...own, spec, world.marker, ...args] };
  return writeManifest(world, { name: "fixture", server, ...manifest });
}
