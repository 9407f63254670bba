// Fills the caches that let npx and uvx start a server offline. None of the server's code runs here.

import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { WITH_ONLY_LOOPBACK } from "../../../tests/sandbox/support/weaker-systems.mjs";
import { registrySettings } from "../../../tests/support/environment.mjs";
import { run, stdoutOf } from "../../../tests/support/programs.mjs";
import { uvFolder } from "../paths.mjs";
import { surveyFolder, uvCache, wheelsFolder } from "./paths.mjs";
import { learningRegistries } from "./registries.mjs";
import { npmVersion, pythonVersion } from "./versions.mjs";

const DOWNLOAD_LIMIT_MS = 900_000;
const SETTINGS = {
  UV_CACHE_DIR: uvCache,
  UV_PYTHON_DOWNLOADS: "never",
  // As by default, npx goes on unasked where it has no terminal, and knows its own cache again.
  npm_config_yes: "true",
  npm_config_omit_lockfile_registry_resolved: "false",
};
const UVX_OPTIONS_WITH_VALUE = ["--from", "--with", "-p", "--refresh-package"];

const folderName = (spec) => spec.replaceAll(/[^\w.@-]/g, "_");

/** A package from conda-forge, such as `python=3.13`. Returns the folder of its programs. */
async function installProgram(spec) {
  const prefix = join(surveyFolder, "programs", folderName(spec));
  if (!existsSync(join(prefix, "bin"))) {
    const args = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", spec];
    await stdoutOf("micromamba", args, { timeout: DOWNLOAD_LIMIT_MS });
  }
  return join(prefix, "bin");
}

/** Each package gets a `~/.npm` of its own, in which only the downloads are shared. */
async function downloadFromNpm({ entry }, options) {
  const spec = entry.args.find((argument) => !argument.startsWith("-"));
  const [shared, npmFolder] = [
    join(surveyFolder, "npm/_cacache"),
    join(surveyFolder, "npx", folderName(spec)),
  ];
  for (const folder of [shared, npmFolder]) mkdirSync(folder, { recursive: true });
  if (!existsSync(join(npmFolder, "_cacache"))) symlinkSync(shared, join(npmFolder, "_cacache"));
  const flags = ["--yes", "--ignore-scripts", "--logs-max=0", "--cache", npmFolder];
  await stdoutOf("npx", [...flags, "--package", spec, "--call", "true"], options);
  const [hash] = readdirSync(join(npmFolder, "_npx"));
  const name = spec.replace(/(?<=.)@.*/, "");
  return { package: name, version: npmVersion(join(npmFolder, "_npx", hash), name), npmFolder };
}

/** Makes a wheel of a package that is published only as source, where there is nothing but loopback. */
async function buildWheel(name, options) {
  mkdirSync(wheelsFolder, { recursive: true });
  if (readdirSync(wheelsFolder).some((file) => file.startsWith(`${name.replaceAll("-", "_")}-`))) return;
  const venv = join(surveyFolder, "builder");
  await stdoutOf("uv", ["venv", "--clear", venv], options);
  const install = ["pip", "install", "--python", venv];
  // With no setuptools to run setup.py, uv stops once it has unpacked the source in its cache.
  await run("uv", [...install, "--no-deps", "--no-build-isolation", name], options);
  await stdoutOf("uv", [...install, "--no-build", "setuptools"], options);
  const found = await stdoutOf("find", [
    uvCache,
    "-maxdepth",
    "7",
    "-path",
    `*/sdists-*/${name}/*/src/setup.py`,
  ]);
  const build = ["uv", "build", "--wheel", "--offline", "--no-build-isolation", "--python", venv];
  const source = dirname(found.split("\n")[0]);
  const [program, ...args] = [...WITH_ONLY_LOOPBACK, ...build, "--out-dir", wheelsFolder, source];
  await stdoutOf(program, args, options);
}

/** uvx's own options in `args`, with the package always given as `--from`. */
function uvxOptions(args) {
  let end = 0;
  while (args[end].startsWith("-")) end += UVX_OPTIONS_WITH_VALUE.includes(args[end]) ? 2 : 1;
  const options = args.slice(0, end);
  return options.includes("--from") ? options : [...options, "--from", args[end]];
}

async function downloadFromPypi({ entry, builtFromSource = [] }, options) {
  for (const name of builtFromSource) await buildWheel(name, options);
  const variables = { UV_NO_BUILD: "1", ...(builtFromSource.length > 0 && { UV_FIND_LINKS: wheelsFolder }) };
  const args = uvxOptions(entry.args);
  const env = { ...options.env, ...variables };
  // uvx makes the environment, and puts it first on the PATH of whatever it is told to run.
  const path = await stdoutOf("uvx", ["--no-build", ...args, "printenv", "PATH"], { ...options, env });
  const name = args[args.indexOf("--from") + 1].match(/^[\w-]+/)[0];
  return { package: name, version: pythonVersion(dirname(path.split(delimiter)[0]), name), variables };
}

/** Returns the `package` and `version` that the entry runs, and what a scratch home needs to run it offline. */
export async function download(server) {
  const programs = [];
  for (const spec of server.programs ?? []) programs.push(await installProgram(spec));
  // `npm run` puts the checkout's packages first, and no user has those.
  const own = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const PATH = [...programs, uvFolder, ...own].join(delimiter);
  const cwd = join(surveyFolder, "empty");
  mkdirSync(cwd, { recursive: true });
  // Without this file, npx would look for packages in the checkout above.
  writeFileSync(join(cwd, "package.json"), "{}");
  const downloaded = await learningRegistries((proxy) => {
    const env = { ...registrySettings(), ...SETTINGS, ...proxy, HOME: process.env.HOME, PATH };
    const fromRegistry = server.entry.command === "npx" ? downloadFromNpm : downloadFromPypi;
    return fromRegistry(server, { cwd, env, timeout: DOWNLOAD_LIMIT_MS });
  });
  return { ...downloaded, env: { ...SETTINGS, PATH } };
}
