// A uv of the checkout's own, so that tests can run both with it and without.

import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ask, step } from "./commands.mjs";
import { toolsFolder, uvFolder } from "./paths.mjs";

const VERSION = "0.13.15";

export function installUv() {
  if (ask(join(uvFolder, "uv"), ["--version"])?.split(/\s/)[1] === VERSION) return;
  const venv = join(toolsFolder, "venv");
  step("python3", ["-m", "venv", "--clear", venv]);
  step(join(venv, "bin/python"), ["-m", "pip", "install", "--only-binary=:all:", `uv==${VERSION}`]);
  rmSync(uvFolder, { recursive: true, force: true });
  mkdirSync(uvFolder);
  for (const program of ["uv", "uvx"]) symlinkSync(`../venv/bin/${program}`, join(uvFolder, program));
}
