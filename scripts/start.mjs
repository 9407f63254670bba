// `npm start [-- FILE]`: sets up, builds and opens the window.

import { dirname } from "node:path";
import { cargo } from "./lib/cargo.mjs";
import { say, step } from "./lib/commands.mjs";
import { appBinary, cliBinary } from "./lib/paths.mjs";
import { buildUi, setUp } from "./lib/setup.mjs";

setUp();
buildUi();
cargo("build");

if (process.platform !== "linux" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) {
  // npm moves to the checkout, but a file's path is relative to where the user is.
  step(appBinary, process.argv.slice(2), { cwd: process.env.INIT_CWD ?? process.cwd() });
} else {
  say(`
There is no display here, so the window cannot open. The command line is built, and does the same:

  export PATH="${dirname(cliBinary)}:$PATH"
  plugyard catalog list
  plugyard install memory
  plugyard call memory read_graph

An AI client reaches your plugins by launching: ${cliBinary} connect`);
}
