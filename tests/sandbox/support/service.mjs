// The service's socket, as the window uses it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";

export function serviceSocket(world) {
  const folder = join(world.state, "run");
  return join(folder, readdirSync(folder, { withFileTypes: true }).find((entry) => entry.isSocket()).name);
}

/** Connects as a window, which is what makes the service hold a blocked connection for a decision. */
export async function openWindow(world) {
  const { version } = (await world.json(["doctor"])).service;
  const socket = connect(serviceSocket(world)).setEncoding("utf8");
  const window = { received: "", close: () => socket.destroy() };
  world.defer(window.close);
  socket.on("data", (text) => {
    window.received += text;
  });
  socket.write(`${JSON.stringify({ version, role: { kind: "window" } })}\n`);
  while (!window.received.includes("\n")) await once(socket, "data");
  assert.ok(!JSON.parse(window.received.split("\n")[0]).refusal, window.received);
  return window;
}
