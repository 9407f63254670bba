// What is done to the plugins, the clients and the service while the calls go on.

import { setTimeout as sleep } from "node:timers/promises";
import { processesWith, signal } from "../../../tests/support/processes.mjs";
import { describeRun } from "../../../tests/support/programs.mjs";
import { APPROVE_UNTRUSTED } from "../../../tests/support/world.mjs";
import { SoakClient } from "./client.mjs";
import { expectEnded } from "./orphans.mjs";
import { approvalOf, release, serversOf } from "./plugins.mjs";

export const KILL_SERVICE = "kill the service";

/** Runs a command, again if the service was killed under it. */
async function command({ world, findings, round }, ...args) {
  for (let tries = 0; ; tries++) {
    const result = await world.run(["--json", ...args]);
    if (result.code === 0) return;
    const wasCutOff = round.killsService && result.stdout.includes("service-unavailable");
    if (!wasCutOff || tries > 0) return findings.add("failed", describeRun(args, result));
  }
}

const signalServers =
  (name) =>
  ({ world }, plugin) => {
    for (const { pid } of serversOf(world, plugin)) signal(pid, name);
  };

const callTool = (tool) => (soak, plugin) => soak.clients[0].call(plugin, { tool, wantsProgress: true });

export const DISTURBANCES = {
  kill: signalServers("SIGKILL"),
  /** Not even SIGTERM ends it then. */
  freeze: signalServers("SIGSTOP"),
  hang: callTool("hang"),
  /** It answers every call but one. */
  stall: callTool("stall"),

  update(soak, plugin) {
    const source = release(soak.world, plugin, ++soak.releases);
    const flags = [...APPROVE_UNTRUSTED, ...approvalOf(plugin), "--accept-changes"];
    return command(soak, "update", plugin.name, "--from", source, ...flags);
  },

  async toggle(soak, plugin, random) {
    await command(soak, "disable", plugin.name);
    await sleep(random.below(200));
    await command(soak, "enable", plugin.name);
  },

  "replace a client"(soak, _, random) {
    const number = random.below(soak.clients.length);
    soak.clients[number].leave();
    soak.clients[number] = new SoakClient(soak, number);
  },

  async [KILL_SERVICE](soak) {
    const plugins = processesWith(soak.world.marker);
    await soak.world.killService();
    await expectEnded(soak, plugins);
  },
};
