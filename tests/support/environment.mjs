// What a scratch home takes over from the user: the way to the package registries, and nothing else.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { targetFolder } from "../../scripts/lib/paths.mjs";

const INHERITED = [
  /^npm_config_(.*registry|\/\/.*|cafile|strict.ssl|.*proxy|userconfig|globalconfig)$/i,
  /^(PIP|UV|PYENV)_/,
  /^(https?|all|no)_proxy$/i,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|USER|LOGNAME)$/,
];

export function registrySettings() {
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const locations = {
    npm_config_userconfig: [join(homedir(), ".npmrc")],
    PIP_CONFIG_FILE: [join(config, "pip/pip.conf"), join(homedir(), ".pip/pip.conf")],
    UV_CONFIG_FILE: [join(config, "uv/uv.toml")],
    PYENV_ROOT: [join(homedir(), ".pyenv")],
  };
  const found = Object.entries(locations)
    .map(([name, paths]) => [name, paths.find(existsSync)])
    .filter(([, path]) => path);
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.some((rule) => rule.test(name)));
  const bypass = ["127.0.0.1", "localhost", process.env.no_proxy ?? process.env.NO_PROXY].filter(Boolean);
  return {
    ...Object.fromEntries([...found, ...inherited]),
    ...cacheSettings(join(targetFolder, "test-downloads")),
    no_proxy: bypass.join(),
    NO_PROXY: bypass.join(),
  };
}

export function cacheSettings(folder) {
  return {
    npm_config_cache: join(folder, "npm"),
    PIP_CACHE_DIR: join(folder, "pip"),
    UV_CACHE_DIR: join(folder, "uv"),
  };
}

/** `path` with no program that matches `hidden`: a folder that has one gives way to links to its others. */
export function pathWithout(path, hidden, scratch) {
  mkdirSync(scratch, { recursive: true });
  const existing = path.split(delimiter).filter((folder) => existsSync(folder));
  const folders = [...new Set(existing.map((folder) => realpathSync(folder)))].map((folder) => {
    const names = readdirSync(folder);
    if (!names.some((name) => hidden.test(name))) return folder;
    const links = mkdtempSync(join(scratch, "path-"));
    for (const name of names.filter((name) => !hidden.test(name))) {
      symlinkSync(join(folder, name), join(links, name));
    }
    return links;
  });
  return folders.join(delimiter);
}
