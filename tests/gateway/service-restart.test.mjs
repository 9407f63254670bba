// What comes back with a new service, without the client doing anything.

import assert from "node:assert/strict";
import { test } from "node:test";
import { variable } from "../support/plugins.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { ERAS, installPeer } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

test("with a new service", async (t) => {
  const world = createWorld(t);
  const uri = "notes://today";
  const automatic = await installPeer(world, "automatic", { flags: ["--auto-start"] });
  const [used, unused] = [await installPeer(world, "used"), await installPeer(world, "unused")];
  const watched = await installPeer(world, "watched", { resources: [{ name: "today", uri }] });
  const project = variable("CLIENT_PROJECT");
  const own = await installPeer(world, "own", {
    manifest: { server: { sharing: "per-client", cwd: project }, permissions: [{ read: project }] },
  });
  const cwd = world.folder("project");
  const [legacy, modern] = [
    await connectRaw(world, { cwd }),
    await connectRaw(world, { revision: ERAS.modern }),
  ];
  await Promise.all([legacy.identify("used"), legacy.identify("own"), legacy.watch(uri), modern.watch(uri)]);
  await legacy.result("logging/setLevel", { level: "error" });
  await world.untilState("automatic", "running");

  const endings = {
    "a crash": () => world.killService().then(() => world.json(["service", "start"])),
    "a restart": () => world.restartService(),
  };
  for (const [cause, end] of Object.entries(endings)) {
    await t.test(`after ${cause}, plugins, subscriptions and log levels come back`, async () => {
      const peers = [automatic, used, watched, own];
      const starts = [...peers, unused].map((peer) => peer.starts());
      await end();
      await until("they have started", () => peers.every((peer, index) => peer.starts() > starts[index]));
      assert.equal(unused.starts(), starts.at(-1));
      assert.equal((await legacy.identify("own")).cwd, cwd);

      const updates = () => [legacy, modern].map((client) => client.notices("resources/updated").length);
      const before = updates();
      await until("both clients get an update", async () => {
        await legacy.call("watched__touch", { uri });
        return updates().every((count, index) => count > before[index]);
      });

      await legacy.call("used__log", { levels: ["info", "error"], data: cause });
      assert.deepEqual(
        legacy.notices("message").filter(({ data }) => data === cause),
        [{ level: "error", data: cause }],
      );
    });
  }

  await t.test("a call that was in flight fails, and is not sent again", async () => {
    const told = legacy.failure("used__echo", { gate: "never" });
    await used.untilWaitingAt("never");
    await world.killService();
    assert.match(await told, /Plugyard/);
    await legacy.identify("used");
    assert.equal(used.callsOf("echo").length, 1);
  });

  await t.test("so does a batch", async () => {
    const client = await connectRaw(world, { revision: "2025-03-26" });
    client.send([
      { id: "batched", method: "tools/call", params: { name: "used__give", arguments: { gate: "batch" } } },
    ]);
    await used.untilWaitingAt("batch");
    await world.killService();
    assert.equal((await client.answerTo("batched")).result.isError, true);
  });

  await t.test("no client has seen a second handshake, or a message of Plugyard's own", () => {
    for (const client of [legacy, modern]) {
      const ids = client.received.filter(({ method }) => !method).map(({ id }) => id);
      assert.deepEqual(ids, [...new Set(ids)].filter(Number.isInteger));
      assert.deepEqual(
        client.received.filter(({ method }) => /plugyard|list_changed/.test(method)),
        [],
      );
    }
  });
});
