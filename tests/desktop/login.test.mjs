// Start at login. `gio launch` reads the entry as GNOME's session does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cliBinary } from "../../scripts/lib/paths.mjs";
import { filesUnder } from "../support/files.mjs";
import { startBus } from "../support/keychain.mjs";
import { fixturePlugin } from "../support/plugins.mjs";
import { processesWith, serversWith } from "../support/processes.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { displayEnv } from "../window/support/desktop.mjs";
import { startPanel } from "./support/panel.mjs";
import { watchScreen } from "./support/screen.mjs";

const ODD_HOME = `my "odd" $HOME's \`id\` 100%u 家`;

/** Switches it on, logs in anew, and waits until the auto-start plugin runs. Returns the autostart folder. */
async function logIn(world, env) {
  await world.install(fixturePlugin(world));
  await world.json(["auto-start", "fixture", "on"]);
  await world.json(["desktop", "--start-at-login", "on"]);
  await world.json(["service", "stop"]);
  await until("the plugin has stopped", () => serversWith(world.marker).length === 0);

  const folder = join(world.home, ".config/autostart");
  const [entry, ...others] = filesUnder(folder).map((name) => join(folder, name));
  assert.deepEqual(others, []);
  assert.equal(await stdoutOf("desktop-file-validate", [entry]), "");
  // A session knows nothing of PLUGYARD_HOME, and what it starts would hold pipes open.
  const session = { env: { ...env, PLUGYARD_HOME: undefined }, stdio: "ignore" };
  assert.deepEqual(await once(spawn("gio", ["launch", entry], session), "exit"), [0, null]);
  await until("the plugin runs", () => serversWith(world.marker).length === 1);
  return folder;
}

test("a login starts the tray and the auto-start plugins, with no window", async (t) => {
  const world = createWorld(t, { state: ODD_HOME });
  await startBus(world);
  const env = await displayEnv(world);
  const [panel, screen] = [await startPanel(world), await watchScreen(world, env)];
  const folder = await logIn(world, env);
  await panel.entry(/^fixture$/, { checked: true });
  assert.deepEqual(await screen.windows(), []);

  await world.json(["desktop", "--start-at-login", "off"]);
  assert.deepEqual(filesUnder(folder), []);
  await panel.click(/^Quit/);
  const isApp = ({ argv }) => argv.includes("--tray");
  await until("the app has ended", () => !processesWith(world.state).some(isApp));
});

test("where only the command is installed, a login starts the service", async (t) => {
  const world = createWorld(t, { state: ODD_HOME });
  world.command = [join(world.folder(`my "odd" \\ $programs`), "plugyard")];
  copyFileSync(cliBinary, world.command[0]);
  await logIn(world, world.env);
});
