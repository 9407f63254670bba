// Plugins that crash or hang. Each case waits out real delays, so they run side by side.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { processesWith, signal } from "../support/processes.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, FULL_ACCESS } from "../support/world.mjs";
import { ERAS, installPeer } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

// The call timeout also sets how soon a health check comes, and how long it may take.
const manifest = { server: { timeout: "3s" } };

describe("a plugin's health", { concurrency: true }, () => {
  const world = createWorld();
  const peers = {};
  let client;
  const logOf = async (name) => (await world.run(["logs", name])).stdout;
  const untilStarts = (peer, count) => until(`${peer.name} has started again`, () => peer.starts() >= count);

  before(async () => {
    for (const name of ["crashing", "looping"]) peers[name] = await installPeer(world, name);
    for (const name of ["legacy", "stuck", "late", "working", "asking"])
      peers[name] = await installPeer(world, name, { manifest });
    peers.modern = await installPeer(world, "modern", { manifest, revision: ERAS.modern });
    peers.parent = await installPeer(world, "parent", {
      manifest: { server: { mode: "host" } },
      flags: FULL_ACCESS,
    });
    client = await connectRaw(world);
  });
  after(() => world.close());

  test("a crash fails the calls in flight, sends none again, and is followed by a restart", async () => {
    const peer = peers.crashing;
    const waiting = client.failure("crashing__echo", { gate: "never" });
    await peer.untilWaitingAt("never");
    const starts = peer.starts();
    for (const told of [await client.failure("crashing__crash"), await waiting]) {
      assert.match(told, /`crashing` stopped before it answered.*may or may not have taken effect/);
    }
    await untilStarts(peer, starts + 1);
    await client.identify("crashing");
    assert.deepEqual([peer.callsOf("crash").length, peer.callsOf("echo").length], [1, 1]);

    // Answered calls lie between these, so they are no loop.
    for (let count = 0; count < 6; count += 1) {
      signal(peer.processes()[0].pid, "SIGKILL");
      await untilStarts(peer, starts + 2 + count);
      await client.identify("crashing");
    }
  });

  test("a crash is noticed though a child keeps the streams open, and that child is ended", async () => {
    assert.match(await client.failure("parent__crash_leaving_child"), /stopped before it answered/);
    await until("the child is gone", () => processesWith(`${peers.parent.folder}/child`).length === 0);
    await client.identify("parent");
  });

  test("a crash loop ends in `failed` with the last output, until the user starts it", async () => {
    const peer = peers.looping;
    await client.identify("looping");
    const starts = peer.starts();
    peer.set({ dies: "when-ready" });
    await client.failure("looping__crash");
    await untilStarts(peer, starts + 5);
    const { reason, next_step } = await world.untilState("looping", "failed");
    assert.match(reason, /no longer restarted.*out of biscuits/s);
    assert.notEqual(next_step, "");
    assert.match(await client.failure("looping__echo"), /keeps failing.* The user can/);
    assert.equal(peer.starts(), starts + 5);

    peer.set({ dies: null });
    await world.json(["start", "looping"]);
    await client.identify("looping");
  });

  for (const era of Object.keys(ERAS)) {
    test(`a ${era} plugin that hangs while idle is replaced without a call`, async () => {
      await client.text(`${era}__freeze_afterwards`);
      await untilStarts(peers[era], peers[era].starts() + 1);
      await client.identify(era);
      assert.equal(peers[era].processes().length, 1);
      assert.match(await logOf(era), /hung: it did not answer a health check/);
    });
  }

  test("one that hangs in a call is replaced after that has timed out", async () => {
    const { instance } = await client.identify("stuck");
    const starts = peers.stuck.starts();
    assert.match(await client.failure("stuck__freeze"), /did not answer within 3s.*longer timeout/);
    await untilStarts(peers.stuck, starts + 1);
    assert.notEqual((await client.identify("stuck")).instance, instance);
    assert.equal(peers.stuck.callsOf("freeze").length, 1);
  });

  test("one that is only late is told to give up, and is kept", async () => {
    const peer = peers.late;
    const { instance } = await client.identify("late");
    const told = client.failure("late__echo", { gate: "late" });
    const { id } = await peer.untilWaitingAt("late");
    assert.match(await told, /did not answer within 3s/);
    await until("it is told", () =>
      peer.heard("notifications/cancelled").some(({ params }) => params.requestId === id),
    );
    peer.open("late");
    await until("it has passed two checks", () => peer.heard("ping").length >= 2);
    assert.equal((await client.identify("late")).instance, instance);
  });

  test("a call does not time out while a person thinks about its question", async () => {
    const own = await connectRaw(world, { capabilities: { elicitation: {} } });
    const call = own.text("asking__ask", { method: "elicitation/create", params: { message: "Sure?" } });
    const { id } = await until("it is asked", () => own.questions()[0]);
    assert.match(await own.failure("asking__echo", { gate: "never" }), /did not answer within 3s/);
    own.send({ id, result: { action: "decline" } });
    assert.match(await call, /decline/);
  });

  test("a long call that reports progress is neither timed out nor taken for a hang", async () => {
    const own = await connectRaw(world);
    const { instance } = await own.identify("working");
    const call = own.text("working__work", { gate: "enough" }, { _meta: { progressToken: "work" } });
    // At ten a second, this outlasts the timeout and a whole health check.
    await own.untilNotices("progress", 80);
    peers.working.open("enough");
    assert.equal(await call, "done");
    assert.equal((await own.identify("working")).instance, instance);
  });
});

test("the time during which the service was paused does not count against a call", async (t) => {
  const world = createWorld(t);
  // A confined plugin that looks at a file waits for the service. One with full access answers during the pause.
  const peers = [];
  for (const [mode, flags] of Object.entries({ confined: [], host: FULL_ACCESS }))
    peers.push(await installPeer(world, mode, { manifest: { server: { timeout: "3s", mode } }, flags }));
  const [client, pid] = [await connectRaw(world), await world.servicePid()];
  for (const { name } of peers) await client.identify(name);
  const calls = peers.map(({ name }) => client.text(`${name}__identify`, { gate: "open" }));
  for (const peer of peers) await peer.untilWaitingAt("open");
  signal(pid, "SIGSTOP");
  for (const peer of peers) peer.open("open");
  await sleep(3500);
  signal(pid, "SIGCONT");
  for (const answer of await Promise.all(calls)) assert.ok(JSON.parse(answer).instance);
});
