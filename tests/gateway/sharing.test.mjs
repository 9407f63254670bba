// Which process serves whom, and for how long.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "../support/world.mjs";
import { installPeer } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

test("a shared plugin", { concurrency: true }, async (t) => {
  const world = createWorld(t);
  await world.json(["service", "start"]);

  const counted = t.test("is one process, kept until its last client has left", async () => {
    const [peer, witness] = [await installPeer(world, "shared"), await installPeer(world, "witness")];
    const [first, second, bystander] = await Promise.all([1, 2, 3].map(() => connectRaw(world)));
    await bystander.toolNames();
    const [{ instance }, other] = await Promise.all([first.identify("shared"), second.identify("shared")]);
    assert.deepEqual([other.instance, peer.processes().length], [instance, 1]);

    // The witness loses its only client at the same moment, so its end shows that the grace is over.
    await first.identify("witness");
    await first.leave();
    await witness.untilProcesses(0);
    assert.equal((await second.identify("shared")).instance, instance);
    await second.leave();
    await peer.untilProcesses(0);
    await world.untilState("shared", "ready");
  });

  const idle = t.test("stops when idle, but not during a call, a subscription or auto_start", async () => {
    const options = {
      manifest: { server: { idle_timeout: "1s" } },
      resources: [{ name: "a", uri: "idle://a" }],
    };
    const kept = [];
    for (const name of ["busy", "watched", "automatic"]) kept.push(await installPeer(world, name, options));
    const peer = await installPeer(world, "idle", options);
    const client = await connectRaw(world);
    await world.json(["auto-start", "automatic", "on"]);
    await world.untilState("automatic", "running");
    const unwatch = await client.watch("plugyard://watched/idle://a");
    const call = client.text("busy__echo", { message: "done", gate: "finish" });
    await kept[0].untilWaitingAt("finish");
    const before = kept.map((one) => one.processes());

    const { instance } = await client.identify("idle");
    await peer.untilProcesses(0);
    assert.notEqual((await client.identify("idle")).instance, instance);
    assert.deepEqual(
      kept.map((one) => one.processes()),
      before,
    );

    kept[0].open("finish");
    assert.equal(await call, "done");
    await unwatch();
    await world.json(["auto-start", "automatic", "off"]);
    for (const one of kept) await one.untilProcesses(0);
  });

  await Promise.all([counted, idle]);
});

test("a per-client plugin", async (t) => {
  const world = createWorld(t);
  const [north, south] = [world.folder("projects/north"), world.folder("projects/south")];
  const server = { sharing: "per-client", idle_timeout: "1s" };
  const permissions = [{ read: world.folder("projects") }];
  const peer = await installPeer(world, "own", { manifest: { server, permissions } });
  const [first, second] = [await connectRaw(world, { cwd: north }), await connectRaw(world, { cwd: south })];
  const [ofFirst, ofSecond] = [await first.identify("own"), await second.identify("own")];

  await t.test("has a process for each client, in that client's folder", async () => {
    assert.deepEqual([ofFirst.cwd, ofSecond.cwd], [north, south]);
    assert.equal(peer.processes().length, 2);
    assert.equal((await world.json(["show", "own"])).processes, 2);
  });

  await t.test("gets no roots from a client that has none", async () => {
    const { error } = JSON.parse(await first.text("own__ask", { method: "roots/list" }));
    assert.equal(error.code, -32601);
  });

  await t.test("does not get a folder that it was not granted", async () => {
    const stranger = await connectRaw(world, { cwd: world.home });
    assert.notEqual((await stranger.identify("own")).cwd, world.home);
    assert.match((await world.run(["logs", "own"])).stdout, /working folder is not granted/);
    await stranger.leave();
    await peer.untilProcesses(2);
  });

  await t.test("is not stopped as idle", async () => {
    const witness = await installPeer(world, "witness", { manifest: { server: { idle_timeout: "1s" } } });
    await first.identify("witness");
    await witness.untilProcesses(0);
    assert.deepEqual(await first.identify("own"), ofFirst);
  });

  await t.test("crashes and ends for one client alone", async () => {
    await first.failure("own__crash");
    assert.equal((await first.identify("own")).cwd, north);
    await first.leave();
    await peer.untilProcesses(1);
    assert.deepEqual(await second.identify("own"), ofSecond);
  });

  await t.test("is shared once the user says so", async () => {
    await world.json(["limits", "own", "--sharing", "shared", "--idle-timeout", "never"]);
    const third = await connectRaw(world, { cwd: north });
    assert.deepEqual(await third.identify("own"), await second.identify("own"));
    await peer.untilProcesses(1);
  });
});
