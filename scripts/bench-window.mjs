// `node scripts/bench-window.mjs [--binaries FOLDER] [--rounds N]`: the window beside an empty Tauri window.
// FOLDER holds `plugyard`, `plugyard-app` and `examples/empty-window`. Without it, this builds a release.

import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { startBus } from "../tests/support/keychain.mjs";
import { createWorld } from "../tests/support/world.mjs";
import { cargo } from "./lib/cargo.mjs";
import { targetFolder } from "./lib/paths.mjs";
import { buildUi, setUp } from "./lib/setup.mjs";
import { TEST_PACKAGES } from "./lib/system-packages.mjs";
import { measureLongLists } from "./lib/window/long-lists.mjs";
import { installPlugins } from "./lib/window/plugins.mjs";
import { measureStart } from "./lib/window/start.mjs";

const PLUGINS_AT_START = 10;

const { values: options } = parseArgs({
  options: { binaries: { type: "string" }, rounds: { type: "string", default: "9" } },
});
if (!options.binaries) {
  setUp(TEST_PACKAGES);
  buildUi();
  cargo("build", ["--release", "--bins", "--example", "empty-window"]);
}
const folder = options.binaries ? resolve(options.binaries) : join(targetFolder, "release");
const app = join(folder, "plugyard-app");
const world = createWorld(null, { asUser: true });
world.command = [join(folder, "plugyard")];

try {
  await startBus(world);
  console.log(`${cpus().length} × ${cpus()[0].model}, Xvfb with software rendering`);
  await installPlugins(world, PLUGINS_AT_START);
  console.log(`\nWith ${PLUGINS_AT_START} plugins, medians of ${options.rounds} interleaved rounds`);
  await measureStart(world, { app, empty: join(folder, "examples/empty-window") }, Number(options.rounds));
  await measureLongLists(world, app);
} finally {
  await world.close();
}
