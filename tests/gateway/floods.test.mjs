// Junk and floods cost a bounded amount of memory and disk, and harm no one else.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesUnder } from "../support/files.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { installPeer } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

const MIB = 1024 * 1024;

/** Starts measuring, and returns a check on how far the process's peak memory has risen since. */
function watchMemory(pid) {
  const peak = () => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1024;
  writeFileSync(`/proc/${pid}/clear_refs`, "5");
  const before = peak();
  return (limit) => assert.ok(peak() - before < limit, `it grew by ${peak() - before} MiB`);
}

test("a noisy plugin", async (t) => {
  const world = createWorld(t);
  const noisy = await installPeer(world, "noisy", { chatty: true });
  await installPeer(world, "calm");
  const [client, bystander] = [await connectRaw(world), await connectRaw(world)];
  const [service, calm] = [await world.servicePid(), await bystander.identify("calm")];
  const logOf = async () => (await world.json(["logs", "noisy"])).map(({ text }) => text);
  const besideCalmCalls = async (flood) => {
    let isOver = false;
    const end = () => {
      isOver = true;
    };
    flood.then(end, end);
    while (!isOver) assert.deepEqual(await bystander.identify("calm"), calm);
    return flood;
  };

  await t.test("may notify before its handshake", async () => {
    assert.equal(await client.text("noisy__echo", { message: "hi" }), "hi");
    assert.deepEqual(
      client.received.filter(({ method }) => method),
      [],
    );
  });

  await t.test("may print junk on stdout, which goes to its log", async () => {
    const { instance } = await client.identify("noisy");
    const junk = [
      "a line\n",
      "no newline",
      '{"level":"info"}\n',
      '{"json":"then no newline"}',
      "open {",
      "[1, 2]\n",
      "\u001b[32mgreen\r",
    ];
    for (const data of [...junk, "\n\r\n", '{"jsonrpc":"2.0","id":987654,"result":{}}\n']) {
      assert.equal(await client.text("noisy__print", { data }), "printed", data);
    }
    assert.equal((await client.identify("noisy")).instance, instance);
    const log = await logOf();
    for (const text of ["a line", "no newline"]) assert.ok(log.includes(text), text);
  });

  await t.test("may flood stderr, in lines or without one", async () => {
    const grewLessThan = watchMemory(service);
    const flood = (data, repeat, times) =>
      besideCalmCalls(client.text("noisy__print", { stream: "stderr", data, repeat, times }));
    await flood("x", MIB, 200);
    await flood("\n", 1, 1);
    await until("the line is in the log", async () => (await logOf()).some((text) => text.endsWith("[cut]")));
    await flood("again and again\n", 1000, 100);
    grewLessThan(32);
  });

  await t.test("has a log that rotates, and keeps the latest", async () => {
    const print = (data, times) =>
      client.text("noisy__print", { stream: "stderr", data: `${data}\n`, times });
    for (let round = 0; round < 30; round += 1) await print("y".repeat(8000), 120);
    await until("the last line is in the log", async () => {
      await print("the last line", 1);
      return (await logOf()).includes("the last line");
    });
    const folder = join(world.state, "logs");
    const sizes = filesUnder(folder)
      .filter((path) => path.includes("noisy"))
      .map((path) => statSync(join(folder, path)).size);
    assert.equal(sizes.length, 2);
    assert.ok(sizes[0] + sizes[1] < 21 * MIB, `${sizes}`);
  });

  await t.test("may give a huge result", async () => {
    assert.equal((await besideCalmCalls(client.text("noisy__fill", { bytes: 20 * MIB }))).length, 20 * MIB);
  });

  await t.test("is restarted if a message never ends", async () => {
    const grewLessThan = watchMemory(service);
    const told = await besideCalmCalls(
      client.failure("noisy__print", { data: "x", repeat: MIB, times: 1e9 }),
    );
    assert.match(told, /`noisy` sent a message over/);
    grewLessThan(120);
    assert.equal(await client.text("noisy__echo", { message: "back" }), "back");
  });

  await t.test("loses its notices to a client that stops reading, and still serves others", async () => {
    const deaf = await connectRaw(world);
    const limits = [watchMemory(service), watchMemory(deaf.child.pid)];
    deaf.reader.pause();
    const call = { name: "noisy__report_progress", arguments: { times: 600, bytes: MIB / 4 } };
    const id = deaf.begin("tools/call", { ...call, _meta: { progressToken: 1 } });
    await besideCalmCalls(until("the plugin is done", () => noisy.events().includes("reported")));
    assert.equal(await client.text("noisy__echo", { message: "heard" }), "heard");
    for (const grewLessThan of limits) grewLessThan(80);
    deaf.reader.resume();
    assert.equal((await deaf.answerTo(id)).result.content[0].text, "reported");
  });

  await t.test("loses its answers to such a client too, which is told so", async () => {
    const deaf = await connectRaw(world);
    const limits = [watchMemory(service), watchMemory(deaf.child.pid)];
    deaf.reader.pause();
    const begin = (_, index) =>
      deaf.begin("tools/call", { name: "noisy__fill", arguments: { bytes: MIB, gate: `fill-${index}` } });
    const ids = Array.from({ length: 200 }, begin);
    await noisy.untilWaitingAt("fill-199");
    for (const index of ids.keys()) noisy.open(`fill-${index}`);
    await until("all have ended", async () => {
      const calls = await world.json(["activity", "noisy", "--kind", "call", "-n", "1000"]);
      return calls.filter(({ subject }) => subject === "fill").length > ids.length;
    });
    for (const grewLessThan of limits) grewLessThan(130);
    deaf.reader.resume();
    const answers = await Promise.all(ids.map((id) => deaf.answerTo(id)));
    assert.match(answers.find(({ error }) => error).error.message, /stopped reading/);
    assert.ok(answers.some(({ result }) => result));
  });
});
