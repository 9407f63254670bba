// Lists come from the store, and change only when what is offered does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { untilNoProcess } from "../support/leftovers.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { ERAS, installPeer, tool } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

const LISTS = ["tools", "prompts", "resources"];
const named = (names) => names.map((name) => ({ name, uri: `notes://${name}` }));

test("the lists", async (t) => {
  const world = createWorld(t);
  const zebra = await installPeer(world, "zebra", {
    prompts: named(["b", "a"]),
    resources: named(["d", "c"]),
  });
  const ant = await installPeer(world, "ant", { revision: ERAS.modern, prompts: named(["z"]) });
  const [legacy, modern] = [await connectRaw(world), await connectRaw(world, { revision: ERAS.modern })];
  await modern.listen({ toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true });
  const fingerprint = async () => (await world.json(["ls"])).fingerprint;
  const snapshot = async (client = legacy) => ({
    bytes: await Promise.all([...LISTS, "resources/templates"].map((list) => client.bytes(`${list}/list`))),
    fingerprint: await fingerprint(),
  });
  const first = await snapshot();

  /** Both clients must have had exactly so many notices, for tools, prompts and resources. */
  const assertTold = async (expected) => {
    for (const client of [legacy, modern]) {
      const counts = () => LISTS.map((list) => client.notices(`${list}/list_changed`).length);
      await until("the client is told", () => counts().every((count, index) => count >= expected[index]));
      assert.deepEqual(counts(), expected);
    }
  };

  await t.test("are sorted, and are served with no process started", async () => {
    const starts = [zebra.starts(), ant.starts()];
    await world.restartService();
    assert.deepEqual(await snapshot(await connectRaw(world)), first);
    const names = await modern.toolNames();
    assert.deepEqual(names, names.toSorted());
    const { prompts } = await legacy.result("prompts/list");
    assert.deepEqual(
      prompts.map(({ name }) => name),
      ["ant__z", "zebra__a", "zebra__b"],
    );
    assert.deepEqual([zebra.starts(), ant.starts()], starts);
    await untilNoProcess(world);
  });

  await t.test("keep their bytes through starts, crashes, auto-start and a new service", async () => {
    zebra.set({ reversed: true, tools: [tool("unapproved")], prompts: named(["unapproved"]) });
    for (const happen of [
      () => legacy.call("zebra__announce", { list: "tools" }),
      () => legacy.call("zebra__announce", { list: "resources" }),
      () => legacy.failure("zebra__crash"),
      () => world.json(["auto-start", "ant", "on"]),
      () => world.killService().then(() => world.untilState("ant", "running")),
      () => world.json(["auto-start", "ant", "off"]),
      () => world.json(["limits", "zebra", "--timeout", "5m"]),
      () => world.json(["stop", "zebra"]),
    ]) {
      await happen();
      assert.deepEqual(await snapshot(), first, String(happen));
    }
    await assertTold([0, 0, 0]);
    assert.match(await legacy.failure("zebra__unapproved"), /waits for approval/);
  });

  await t.test("change with a tool's switch, as do the fingerprint and the cost", async () => {
    const cost = async () =>
      (await world.json(["ls"])).plugins.find(({ name }) => name === "zebra").token_cost;
    const whole = await cost();
    await world.json(["tools", "zebra", "--disable", "echo"]);
    await assertTold([1, 0, 0]);
    assert.ok(!(await modern.toolNames()).includes("zebra__echo"));
    assert.equal((await legacy.error("tools/call", { name: "zebra__echo" })).code, -32602);
    assert.notEqual(await fingerprint(), first.fingerprint);
    assert.ok((await cost()) < whole);

    await world.json(["tools", "zebra", "--enable", "echo"]);
    await assertTold([2, 0, 0]);
    assert.deepEqual(await snapshot(), first);
  });

  await t.test("follow a plugin's resources", async () => {
    await legacy.identify("zebra");
    zebra.set({ resources: named(["e"]) });
    await legacy.call("zebra__announce", { list: "resources" });
    await assertTold([2, 0, 1]);
    assert.deepEqual((await modern.result("resources/list")).resources, named(["e"]));
    assert.equal(await fingerprint(), first.fingerprint);
  });

  await t.test("follow its tools once the user asks for that", async () => {
    await world.json(["limits", "ant", "--follow", "on"]);
    const listening = ant.heard("subscriptions/listen").length;
    await world.json(["restart", "ant"]);
    await until("it is listened to", () => ant.heard("subscriptions/listen").length > listening);
    ant.set({ tools: [tool("learned")] });
    await legacy.call("ant__announce", { list: "tools" });
    await assertTold([3, 0, 1]);
    assert.equal(await modern.text("ant__learned"), "called learned");
  });

  await t.test("are announced if they changed while a client had no service", async () => {
    for (const { child } of [legacy, modern]) child.kill("SIGSTOP");
    await world.restartService();
    await world.json(["disable", "ant"]);
    for (const { child } of [legacy, modern]) child.kill("SIGCONT");
    await assertTold([4, 1, 1]);
  });
});
