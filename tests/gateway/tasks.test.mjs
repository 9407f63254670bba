// Tools that run as tasks. everything.test.mjs has the same with a real server and the official client.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fixturePlugin } from "../support/plugins.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { connectRaw, META } from "./support/raw.mjs";

const files = { "server.mjs": readFileSync(new URL("fixtures/tasks.mjs", import.meta.url), "utf8") };
const RELATED = `${META}related-task`;

test("tasks", async (t) => {
  const world = createWorld(t);
  for (const name of ["one", "two"]) await world.install(fixturePlugin(world, { name, files }));
  const capabilities = { elicitation: {} };
  const [client, other] = [
    await connectRaw(world, { capabilities }),
    await connectRaw(world, { capabilities }),
  ];
  const begin = async (plugin, given, more) =>
    (await client.call(`${plugin}__count`, given, { task: {}, ...more })).task.taskId;
  const statusOf = (taskId) => client.result("tasks/get", { taskId });

  await t.test("of two plugins with one id stay apart, and belong to their client", async () => {
    const [first, second] = [await begin("one"), await begin("two", {}, { _meta: { progressToken: "p" } })];
    assert.equal(first, "1");
    assert.notEqual(second, first);
    assert.equal((await statusOf(second)).statusMessage, "Counting");
    const listed = async (asking) => (await asking.result("tasks/list")).tasks.map(({ taskId }) => taskId);
    assert.deepEqual([await listed(client), await listed(other)], [[first, second], []]);
    for (const method of ["tasks/get", "tasks/result", "tasks/cancel"])
      assert.equal((await other.error(method, { taskId: first })).code, -32602);

    await other.call("two__finish", { taskId: "1", said: "from two" });
    const result = await client.result("tasks/result", { taskId: second });
    assert.deepEqual([textOf(result), result._meta[RELATED]], ["from two", { taskId: second }]);
    const statuses = client.notices("tasks/status").map(({ taskId, status }) => [taskId, status]);
    assert.deepEqual(statuses, [[second, "completed"]]);
    assert.deepEqual(client.notices("progress"), [{ progressToken: "p", progress: 1 }]);
    assert.deepEqual([...other.notices("tasks/status"), ...other.notices("progress")], []);
    assert.equal((await statusOf(first)).status, "working");
    assert.equal((await client.result("tasks/cancel", { taskId: first })).status, "cancelled");
  });

  await t.test("ask their own client, while another has a call in flight", async () => {
    const waiting = other.begin("tools/call", { name: "one__count" });
    await until("its task runs", async () => (await client.text("one__statuses")) === "cancelled working");
    const taskId = await begin("one", { ask: true });
    const question = await until("it is asked", () => client.questions()[0]);
    assert.deepEqual(question.params._meta[RELATED], { taskId });
    client.send({ id: question.id, result: { action: "accept", content: { name: "answered" } } });
    assert.equal(textOf(await client.result("tasks/result", { taskId })), "answered");

    other.cancel(waiting);
    const expected = "cancelled cancelled completed";
    await until(
      "the call's task is cancelled",
      async () => (await client.text("one__statuses")) === expected,
    );
  });

  await t.test("give only their result to a caller that asks for no task", async () => {
    const calling = other.call("two__count");
    await until("its task runs", async () => (await client.text("two__statuses")) === "completed working");
    await client.call("two__finish", { taskId: "2", said: "done" });
    assert.deepEqual((await calling).content, [{ type: "text", text: "done" }]);
  });

  await t.test("fail with the cause if their plugin crashes or cannot start", async () => {
    const taskId = await begin("one");
    await client.failure("one__crash");
    assert.equal((await client.result("tasks/result", { taskId })).isError, true);
    assert.equal((await statusOf(taskId)).status, "failed");

    await world.json(["disable", "one"]);
    const refused = await statusOf(await begin("one"));
    assert.equal(refused.status, "failed");
    assert.match(refused.statusMessage, /switch it on/);
  });
});
