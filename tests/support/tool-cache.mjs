// Tools that take seconds to set up, so that every test and every later run shares them.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { targetFolder } from "../../scripts/lib/paths.mjs";
import { findProgram } from "./environment.mjs";
import { readFixture, writeFiles } from "./files.mjs";
import { stdoutOf } from "./programs.mjs";

/** The folder that `fill` filled, now or earlier. No test may change it. */
export async function cachedFolder(name, fill) {
  const parent = join(targetFolder, "test-downloads");
  const folder = join(parent, name);
  if (!existsSync(folder)) {
    mkdirSync(parent, { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      await fill(draft);
      renameSync(draft, folder);
    } catch (error) {
      // Another test may have been quicker.
      if (!existsSync(folder)) throw error;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return realpathSync(folder);
}

/** A folder with this Python and its pip. An environment made from there gets a copy of pip, which saves 4 s. */
export async function withQuickVenv(world, python) {
  const hook = readFixture("copy_pip.py");
  const options = { env: world.env };
  const version = await stdoutOf(python, ["-VV"], options);
  const key = createHash("sha256").update([python, version, hook].join()).digest("hex").slice(0, 12);
  return cachedFolder(`python-${key}`, async (folder) => {
    await stdoutOf(python, ["-I", "-m", "venv", folder], options);
    const packages = join(folder, `lib/python${version.match(/\d+\.\d+/)[0]}/site-packages`);
    writeFiles(packages, { "copy_pip.py": hook, "copy_pip.pth": "import copy_pip\n" });
  });
}

/** Does that for the world's first Python. */
export async function useQuickVenv(world) {
  const venv = await withQuickVenv(world, findProgram("python3", world.env.PATH));
  world.setPath(`${join(venv, "bin")}${delimiter}${world.env.PATH}`);
}
