// The user's own program finds its engine, as it does in their shell. A script stands in for it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { readFixture, writeFiles, writeProgram } from "../support/files.mjs";
import { writeManifest } from "../support/plugins.mjs";
import { createWorld, FULL_ACCESS, textOf } from "../support/world.mjs";

const ENGINES = {
  docker: ["DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG", "DOCKER_CERT_PATH", "DOCKER_TLS_VERIFY"],
  podman: ["CONTAINER_HOST", "CONTAINER_CONNECTION"],
};

for (const [program, names] of Object.entries(ENGINES)) {
  test(`${program} gets the user's choice of engine, and runs one container for many calls`, async (t) => {
    const world = createWorld(t);
    const folder = writeFiles(world.folder("engine"), { "server.mjs": readFixture("server.mjs") });
    const script = `cd '${folder}'
case "$1" in
  image) echo example/server@sha256:${"1".repeat(64)} ;;
  run) echo run >> runs; exec '${process.execPath}' server.mjs ${world.marker} ;;
esac`;
    writeProgram(join(folder, program), script);
    world.setPath([folder, world.env.PATH].join(delimiter));
    const chosen = Object.fromEntries(names.map((name) => [name, join(folder, name)]));
    const server = { command: program, args: ["run", "-i", "example/server"] };
    await world.install(writeManifest(world, { name: "boxed", server }), FULL_ACCESS, { env: chosen });
    await world.json(["service", "stop"]);
    writeFiles(folder, { runs: "" });

    const client = await connect(world, { env: { HOME: world.home } });
    const calls = Array.from({ length: 100 }, () => client.callTool({ name: "boxed__report" }));
    const { env } = JSON.parse(textOf((await Promise.all(calls)).at(-1)));
    assert.equal(readFileSync(join(folder, "runs"), "utf8"), "run\n");
    const expected = { ...chosen, HOME: world.home, XDG_RUNTIME_DIR: world.env.XDG_RUNTIME_DIR };
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, env[name]])), expected);
  });
}
