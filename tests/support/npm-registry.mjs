// An npm registry on loopback that serves what the test publishes.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { cacheSettings } from "./environment.mjs";
import { readFixture } from "./files.mjs";
import { startSite } from "./site.mjs";
import { tarball } from "./tarball.mjs";

/** From here on, the world's npm knows this registry alone. */
export async function startNpmRegistry(world) {
  const site = await startSite(world);
  const published = {};
  for (const name of Object.keys(world.env).filter((name) => /^npm_config_/i.test(name))) {
    delete world.env[name];
  }
  Object.assign(world.env, cacheSettings(join(world.root, "cache")), {
    npm_config_registry: `${site.url}/`,
    npm_config_fetch_retries: "0",
  });

  /** Publishes the fixture server as the latest version. Other keys go into its package.json. */
  function publish({ name = "fixture-server", version = "1.0.0", files, ...rest } = {}) {
    const manifest = { name, version, bin: { [name.split("/").at(-1)]: "server.mjs" }, ...rest };
    const body = tarball(world, "package", {
      "package.json": JSON.stringify(manifest),
      "server.mjs": `#!/usr/bin/env node\n${readFixture("server.mjs")}`,
      ...files,
    });
    const path = `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
    const integrity = `sha512-${createHash("sha512").update(body).digest("base64")}`;
    const hasInstallScript = Object.keys(manifest.scripts ?? {}).some((event) => event.endsWith("install"));
    published[name] ??= {};
    published[name][version] = {
      ...manifest,
      hasInstallScript,
      dist: { tarball: site.url + path, integrity },
    };
    const listing = { name, "dist-tags": { latest: version }, versions: published[name] };
    site.pages.set(path, { body });
    site.pages.set(`/${name}`, { type: "application/json", body: JSON.stringify(listing) });
    return path;
  }

  return Object.assign(site, { publish });
}
