// Starts that hang or fail, and how a plugin is stopped.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createWorld, FULL_ACCESS } from "../support/world.mjs";
import { ERAS, installPeer } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

const groupOf = (pid) => readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[2];

test("starting", async (t) => {
  const world = createWorld(t);
  const peer = await installPeer(world, "slow", { manifest: { server: { startup_timeout: "never" } } });
  const other = await installPeer(world, "other");
  const client = await connectRaw(world);

  await t.test("plugins start side by side, and calls that come meanwhile share one start", async () => {
    const before = peer.starts();
    peer.set({ startGate: "first" });
    const messages = ["a", "b", "c"];
    const calls = Promise.all(messages.map((message) => client.text("slow__echo", { message })));
    await world.untilState("slow", "starting");
    assert.equal(await client.text("other__echo", { message: "fine" }), "fine");
    peer.open("first");
    assert.deepEqual(await calls, messages);
    assert.deepEqual([peer.starts(), peer.heard("initialize").length], [before + 1, before + 1]);
  });

  await t.test("a call that is cancelled during the start is never sent", async () => {
    await world.json(["stop", "slow"]);
    peer.set({ startGate: "second" });
    const id = client.begin("tools/call", { name: "slow__crash" });
    await world.untilState("slow", "starting");
    client.cancel(id);
    await client.result("ping");
    peer.open("second");
    await client.identify("slow");
    assert.deepEqual(peer.callsOf("crash"), []);
  });

  await t.test("after a start that hung, calls are refused without another, until `start`", async () => {
    await world.json(["stop", "slow"]);
    await world.json(["limits", "slow", "--startup-timeout", "4s"]);
    peer.set({ startGate: "third" });
    const told = /`slow` was not ready within 4s.* The user can/;
    assert.match(await client.failure("slow__echo"), told);
    const starts = peer.starts();
    assert.match(await client.failure("slow__echo"), told);
    assert.equal(peer.starts(), starts);
    await peer.untilProcesses(0);
    await world.untilState("slow", "failed");

    peer.open("third");
    await world.json(["limits", "slow", "--startup-timeout", "default"]);
    await world.json(["start", "slow"]);
    assert.equal(await client.text("slow__echo", { message: "up" }), "up");
  });

  await t.test("the model learns that a start failed, and only the user sees its output", async () => {
    await world.json(["stop", "other"]);
    other.set({ dies: "at-start" });
    const told = await client.failure("other__echo");
    assert.match(told, /`other` ended .*before it was ready.* The user can/);
    assert.doesNotMatch(told, /biscuits/);
    assert.match((await world.json(["show", "other"])).reason, /no biscuits/);
    other.set({ dies: null });
  });

  await t.test("the model learns of a protocol version that is too new", async () => {
    await world.json(["stop", "other"]);
    other.set({ revision: "2031-01-01" });
    assert.match(await client.failure("other__echo"), /incompatible protocol version.*2031-01-01.*update/);
  });

  await t.test("the model learns that a plugin is switched off, and is given no command", async () => {
    await world.json(["disable", "other"]);
    const told = await client.failure("other__echo");
    assert.match(told, /`other`.*The user can switch it on/);
    assert.doesNotMatch(told, /plugyard enable/);
  });

  await t.test("a plugin's era is remembered, and found again when it changes", async () => {
    const modern = await installPeer(world, "modern", { revision: ERAS.modern });
    const [starts, handshakes] = [modern.starts(), modern.heard("initialize").length];
    await world.restartService();
    await client.identify("modern");
    assert.deepEqual([modern.starts(), modern.heard("initialize").length], [starts + 1, handshakes]);

    await world.json(["stop", "modern"]);
    modern.set({ revision: "2024-11-05" });
    assert.equal(await client.text("modern__echo", { message: "older" }), "older");
  });
});

for (const [mode, flags] of Object.entries({ confined: [], host: FULL_ACCESS })) {
  test(`stopping a ${mode} plugin`, async (t) => {
    const world = createWorld(t);
    const peer = await installPeer(world, "peer", { manifest: { server: { mode } }, flags });
    const eventsOfStop = async (outlives) => {
      peer.set({ outlives });
      await world.json(["start", "peer"]);
      assert.notEqual(groupOf(peer.processes()[0].pid), groupOf(await world.servicePid()));
      const before = peer.events().length;
      const stops = await Promise.all([1, 2].map(() => world.json(["stop", "peer"])));
      assert.deepEqual([stops[0].state, stops[1].state, peer.processes()], ["ready", "ready", []]);
      return peer.events().slice(before);
    };

    await t.test("closes its input first", async () => {
      assert.deepEqual(await eventsOfStop([]), ["input"]);
    });

    await t.test("then sends SIGTERM, and at last kills it", async () => {
      assert.deepEqual(await eventsOfStop(["input", "SIGTERM"]), ["input", "SIGTERM"]);
    });

    await t.test("fails the call in flight", async () => {
      peer.set({ outlives: [] });
      const client = await connectRaw(world);
      const told = client.failure("peer__echo", { gate: "never" });
      await peer.untilWaitingAt("never");
      await world.json(["stop", "peer"]);
      assert.match(await told, /stopped before it answered/);
      assert.deepEqual(peer.processes(), []);
    });
  });
}
