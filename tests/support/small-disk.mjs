// Puts a world's state on a small disk that only its own commands see.

import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { start } from "./programs.mjs";
import { until } from "./wait.mjs";

export async function mountSmallDisk(world, mebibytes) {
  mkdirSync(world.state);
  const script = `mount -t tmpfs -o size=${mebibytes}m,mode=700 tmpfs "$1" && echo mounted && exec cat`;
  const { child, output } = start("unshare", ["-rm", "sh", "-c", script, "sh", world.state], { input: null });
  await until("the disk is mounted", () => output.stdout || output.stderr);
  assert.equal(output.stderr, "", "this test needs user namespaces");

  const outside = world.command;
  world.command = ["nsenter", `--target=${child.pid}`, "-U", "-m", "--preserve-credentials", ...outside];
  world.defer(async () => {
    await world.run(["service", "stop"]);
    world.command = outside;
    child.kill();
  });

  const folder = `/proc/${child.pid}/root${world.state}`;
  const filler = `${folder}/filler`;
  return {
    folder,
    fill: () => assert.throws(() => writeFileSync(filler, Buffer.alloc(mebibytes * 2 ** 20 + 1)), /ENOSPC/),
    free: () => rmSync(filler),
  };
}
