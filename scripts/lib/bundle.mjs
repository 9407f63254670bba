// Makes this system's installers from binaries that are already built. It compiles nothing.

import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { configFiles, tauri } from "./bundle-config.mjs";
import { linuxConfig } from "./bundle-linux.mjs";
import { ask, fail, step } from "./commands.mjs";

const SUFFIX = process.platform === "win32" ? ".exe" : "";
const INSTALLER = /\.(deb|rpm|dmg|exe)$/;

function hostTriple() {
  return ask("rustc", ["--print", "host-tuple"])?.trim() ?? fail("rustc did not name this system.");
}

/**
 * Bundles the `plugyard-app` and `plugyard` in the folder `binaries`, and returns the installers' paths in `output`.
 * `quick` is for debug builds: it strips them and does not compress.
 */
export function bundle(binaries, output, { quick = false } = {}) {
  // The bundler patches binaries in place, so it gets copies in a target folder of its own.
  const stage = mkdtempSync(join(tmpdir(), "plugyard-bundle-"));
  process.once("exit", () => rmSync(stage, { recursive: true, force: true }));
  const release = join(stage, "release");
  const [app, command] = ["plugyard-app", "plugyard"].map((name) => join(binaries, name + SUFFIX));
  const copy = quick ? (from, to) => step("strip", ["-o", to, from]) : copyFileSync;
  mkdirSync(release);
  copy(app, join(release, basename(app)));
  copy(command, join(stage, `plugyard-${hostTriple()}${SUFFIX}`));

  const linux = process.platform === "linux" ? linuxConfig({ app, command, stage, quick }) : undefined;
  const staged = JSON.stringify({ bundle: { externalBin: [join(stage, "plugyard")], linux } });
  const configs = [...configFiles(process.platform), staged].flatMap((config) => ["--config", config]);
  tauri(["bundle", "--ci", ...configs], { env: { ...process.env, CARGO_TARGET_DIR: stage } });

  const made = join(release, "bundle");
  mkdirSync(output, { recursive: true });
  return readdirSync(made).flatMap((kind) =>
    readdirSync(join(made, kind))
      .filter((name) => INSTALLER.test(name))
      .map((name) => {
        copyFileSync(join(made, kind, name), join(output, name));
        return join(output, name);
      }),
  );
}
