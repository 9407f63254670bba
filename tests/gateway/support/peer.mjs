// Installs fixtures/peer.mjs, and steers and watches it through its folder.

import { existsSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fixturePlugin } from "../../support/plugins.mjs";
import { serversWith } from "../../support/processes.mjs";
import { until } from "../../support/wait.mjs";

export const ERAS = { legacy: "2025-11-25", modern: "2026-07-28" };

const PROGRAM = readFileSync(new URL("../fixtures/peer.mjs", import.meta.url), "utf8");

export function tool(name, fields) {
  return { name, inputSchema: { type: "object" }, ...fields };
}

/** `manifest` adds to its manifest, and `flags` and `input` go to `install`. Other keys are the fixture's options. */
export async function installPeer(world, name, { manifest = {}, flags, input, ...options } = {}) {
  const peer = new Peer(world, name);
  peer.set({ name, ...options });
  const permissions = [{ write: peer.folder }, ...(manifest.permissions ?? [])];
  const files = { "server.mjs": PROGRAM };
  await world.install(
    fixturePlugin(world, { name, args: [peer.folder], files, ...manifest, permissions }),
    flags,
    { input },
  );
  return peer;
}

class Peer {
  #options = {};

  constructor(world, name) {
    this.name = name;
    this.folder = mkdtempSync(join(world.folder("peers"), `${name}-`));
  }

  /** Changes its options, in one step since it may be reading them. */
  set(options) {
    writeFileSync(join(this.folder, "next.json"), JSON.stringify(Object.assign(this.#options, options)));
    renameSync(join(this.folder, "next.json"), join(this.folder, "options.json"));
  }

  open(gate) {
    writeFileSync(join(this.folder, gate), "");
  }

  #lines(file) {
    const path = join(this.folder, file);
    return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  }

  events() {
    return this.#lines("events");
  }

  /** The install's trial starts count too. */
  starts() {
    return this.events().filter((event) => event === "start").length;
  }

  /** The messages that all its processes got, or those of one method. */
  heard(method) {
    const messages = this.#lines("heard").map((line) => JSON.parse(line));
    return messages.filter((message) => method === undefined || message.method === method);
  }

  callsOf(name) {
    return this.heard("tools/call").filter(({ params }) => params.name === name);
  }

  untilWaitingAt(gate) {
    const isAtGate = ({ params }) => params.arguments?.gate === gate;
    return until(`a call waits at ${gate}`, () => this.heard("tools/call").find(isAtGate));
  }

  processes() {
    return serversWith(this.folder);
  }

  untilProcesses(count) {
    return until(`${this.name} has ${count} processes`, () => this.processes().length === count);
  }
}
