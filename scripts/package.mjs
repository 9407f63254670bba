// `npm run package [-- FOLDER]`: builds a release, and this system's installers.
// With a folder that holds `plugyard-app` and `plugyard`, it bundles those and builds nothing.

import { rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundle } from "./lib/bundle.mjs";
import { cargo } from "./lib/cargo.mjs";
import { fail, say } from "./lib/commands.mjs";
import { targetFolder } from "./lib/paths.mjs";
import { buildUi, setUp } from "./lib/setup.mjs";

const LIMIT_MB = 20;

function buildRelease() {
  buildUi();
  cargo("build", ["--release"]);
  return join(targetFolder, "release");
}

setUp();
const [given] = process.argv.slice(2);
// npm moves to the checkout, but a folder's path is relative to where the user is.
const binaries = given ? resolve(process.env.INIT_CWD ?? "", given) : buildRelease();
const output = join(targetFolder, "packages");
rmSync(output, { recursive: true, force: true });

const packages = bundle(binaries, output).map((path) => ({ path, megabytes: statSync(path).size / 1e6 }));
say("");
for (const { path, megabytes } of packages) console.log(`${megabytes.toFixed(1)} MB  ${path}`);
if (packages.some(({ megabytes }) => megabytes > LIMIT_MB)) fail(`A package is over ${LIMIT_MB} MB.`);
