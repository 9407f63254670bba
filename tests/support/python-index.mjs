// A Python simple index on loopback that serves what the test publishes.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { cacheSettings, findProgram } from "./environment.mjs";
import { readFixture } from "./files.mjs";
import { zip } from "./plugins.mjs";
import { startSite } from "./site.mjs";
import { tarball } from "./tarball.mjs";
import { useQuickVenv } from "./tool-cache.mjs";

const sha256 = (content, encoding) => createHash("sha256").update(content).digest(encoding);

function wheel({ name, module, version, metadata, files }) {
  const info = `${module}-${version}.dist-info`;
  const content = {
    [`${module}.py`]: readFixture("server.py").replace("unpackaged", version),
    [`${info}/METADATA`]: metadata,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nGenerator: tests\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/entry_points.txt`]: `[console_scripts]\n${name} = ${module}:main\n`,
    ...files,
  };
  const record = Object.entries(content).map(
    ([path, text]) => `${path},sha256=${sha256(text, "base64url")},${Buffer.byteLength(text)}\n`,
  );
  return zip({ ...content, [`${info}/RECORD`]: `${record.join("")}${info}/RECORD,,\n` });
}

/** From here on, the world's pip and uv know this index alone. */
export async function startPythonIndex(world) {
  const site = await startSite(world);
  const links = {};
  if (!findProgram("uv", world.env.PATH)) await useQuickVenv(world);
  for (const name of Object.keys(world.env).filter((name) => /^(PIP|UV)_/.test(name))) {
    delete world.env[name];
  }
  Object.assign(world.env, cacheSettings(join(world.root, "cache")), {
    PIP_INDEX_URL: `${site.url}/simple/`,
    PIP_RETRIES: "0",
    UV_DEFAULT_INDEX: `${site.url}/simple/`,
  });

  /**
   * Publishes the fixture server as a wheel; with `buildTrace`, as an sdist whose build makes that file; with
   * `backend`, as an sdist which that module builds. With `listsPython` the index shows its `Requires-Python`.
   */
  function publish({ name = "fixture-server", version = "1.0.0", headers = [], files, ...source } = {}) {
    const { buildTrace = "", backend } = source;
    const module = name.replaceAll("-", "_");
    const metadata = ["Metadata-Version: 2.1", `Name: ${name}`, `Version: ${version}`, ...headers, ""].join(
      "\n",
    );
    let file = `${module}-${version}-py3-none-any.whl`;
    let body = wheel({ name, module, version, metadata, files });
    if (buildTrace || backend) {
      body = tarball(world, `${module}-${version}`, {
        "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        "backend.py": backend ?? readFixture("build_backend.py"),
        "trace-path.txt": buildTrace,
        "PKG-INFO": metadata,
        [file]: body,
      });
      file = `${module}-${version}.tar.gz`;
    }
    const python = headers.find((header) => header.startsWith("Requires-Python: "))?.split(": ")[1];
    const listed = source.listsPython ? ` data-requires-python="${python.replace(">", "&gt;")}"` : "";
    links[name] = {
      ...links[name],
      [file]: `<a href="/files/${file}#sha256=${sha256(body, "hex")}"${listed}>${file}</a>`,
    };
    const listing = ["<!DOCTYPE html>", ...Object.values(links[name])].join("\n");
    site.pages.set(`/files/${file}`, { body });
    site.pages.set(`/simple/${name}/`, { type: "text/html", body: listing });
    return `/files/${file}`;
  }

  return Object.assign(site, { publish });
}
