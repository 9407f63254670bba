// The real app on a display of its own.

import { appBinary } from "../../../scripts/lib/paths.mjs";
import { writeFiles } from "../../support/files.mjs";
import { startBus } from "../../support/keychain.mjs";
import { start, stdoutOf } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";
import { createWorld } from "../../support/world.mjs";
import { Page } from "./page.mjs";
import { startSession } from "./webdriver.mjs";

async function startDisplay(world, args) {
  const xvfb = start("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", ...args]);
  world.defer(() => {
    xvfb.child.kill();
    return xvfb.done;
  });
  const [, number] = await until("the display is up", () => xvfb.output.stdout.match(/^(\d+)\n/));
  return `:${number}`;
}

/** With no GPU, each frame of a spinner is costly. And a test ends before the optimising compiler has paid off. */
function lessWork(world) {
  const settings = { "gtk-3.0/settings.ini": "[Settings]\ngtk-enable-animations=false\n" };
  return { XDG_CONFIG_DIRS: writeFiles(world.folder("desktop-settings"), settings), JSC_useDFGJIT: "0" };
}

/** Starts a display, and returns the environment of a program that uses it. */
export async function displayEnv(world, { dark = false, xvfbArgs = [] } = {}) {
  return {
    ...world.env,
    DISPLAY: await startDisplay(world, xvfbArgs),
    GTK_THEME: dark ? "Adwaita:dark" : "Adwaita",
    NO_AT_BRIDGE: "1",
    // There is no GPU here, and looking for one is slow.
    WEBKIT_DISABLE_DMABUF_RENDERER: "1",
    ...(world.asUser ? {} : lessWork(world)),
  };
}

/** A world where the window can open, with no keychain. */
export async function worldWithBus(t, options) {
  const world = createWorld(t, options);
  await startBus(world);
  return world;
}

/** Opens the window. The world needs its bus first: `startBus` or `startKeychain`. */
export async function openWindow(world, args = [], { dark = false, binary = appBinary } = {}) {
  const env = await displayEnv(world, { dark });
  const page = new Page(await startSession(world, binary, args, env));
  /** Starts the app again, as a double click does, and waits for that launch to end. */
  const launchAgain = (files, cwd) => stdoutOf(binary, files, { env, cwd });
  return Object.assign(page, { env, launchAgain });
}
