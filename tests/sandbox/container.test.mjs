// `docker run` is container mode: pinned by digest, labelled, its mounts shown. A script stands in for Docker.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { readFixture, writeFiles, writeProgram } from "../support/files.mjs";
import { variable, writeManifest } from "../support/plugins.mjs";
import { APPROVE_UNTRUSTED, createWorld, textOf } from "../support/world.mjs";

const pinned = (digit) => `example/server@sha256:${digit.repeat(64)}`;

function setUp(t) {
  const world = createWorld(t);
  const folder = writeFiles(world.folder("docker"), { "server.mjs": readFixture("server.mjs") });
  writeProgram(
    join(folder, "docker"),
    `cd '${folder}'
echo "$*" >> calls
case "$1" in
  pull) test -e digest || { echo "pull access denied" >&2; exit 1; } ;;
  image) cat digest ;;
  run) exec '${process.execPath}' server.mjs ${world.marker} ;;
esac`,
  );
  world.setPath([folder, world.env.PATH].join(delimiter));
  const log = join(folder, "calls");
  return {
    world,
    publish: (digit) => writeFiles(folder, { digest: pinned(digit) }),
    runs: () =>
      (existsSync(log) ? readFileSync(log, "utf8").split("\n") : []).filter((line) => /^run /.test(line)),
    manifest: (args, rest) =>
      writeManifest(world, {
        name: "boxed",
        server: { command: "docker", args: ["run", "-i", ...args] },
        ...rest,
      }),
  };
}

test("the review pins the image and shows the mounts, and that is what runs", async (t) => {
  const { world, publish, runs, manifest } = setUp(t);
  const [docs, out] = [world.folder("docs"), world.folder("out")];
  const mounts = ["-v", `${docs}:/docs:ro`, "--mount", `type=bind,src=${out},dst=/out`];
  const source = manifest(["--rm", ...mounts, "example/server:latest", "serve"]);
  publish("1");

  const { mode, launch, permissions, sandbox, digest } = await world.review(source);
  assert.deepEqual([mode, sandbox, permissions], ["container", null, [{ read: docs }, { write: out }]]);
  const added = ["--pull=never", "--label=plugyard.plugin=boxed", pinned("1")];
  assert.deepEqual(launch.command.slice(1), ["run", "-i", "--rm", ...mounts, ...added, "serve"]);
  const { text } = await world.fails("approval-needed", ["install", source, ...APPROVE_UNTRUSTED]);
  assert.match(text, /--full-access/);
  assert.deepEqual(runs(), []);

  await world.json(["install", source, "--approve", digest]);
  publish("2");
  await world.restartService();
  assert.equal(textOf(await world.call("boxed", "echo", { message: "hello" })), "hello");
  assert.deepEqual([...new Set(runs())], [launch.command.slice(1).join(" ")]);
  await world.fails("unsupported", ["allow", "boxed", "read", world.work]);
});

test("a tag that has moved gives another digest", async (t) => {
  const { world, publish, manifest } = setUp(t);
  const source = manifest(["example/server"]);
  publish("1");
  const before = await world.review(source);
  publish("2");
  const after = await world.review(source);
  assert.notEqual(after.digest, before.digest);
  assert.equal(after.launch.command.at(-1), pinned("2"));
});

test("an image that is missing, or named by a setting, is refused", async (t) => {
  const { world, runs, manifest } = setUp(t);
  const codes = ["download-failed", "package-not-found", "install-failed"];
  assert.match((await world.installFails(codes, manifest(["example/server"]))).message, /example\/server/);
  const bySetting = manifest([variable("IMAGE")], { config: [{ name: "IMAGE", default: "example/server" }] });
  assert.match((await world.installFails("invalid-manifest", bySetting)).message, /pinned/);
  assert.deepEqual(runs(), []);
});
