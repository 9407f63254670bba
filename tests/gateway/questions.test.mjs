// Elicitation, sampling and roots reach the client that they are meant for, and never another.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as schemas from "@modelcontextprotocol/sdk/types.js";
import { connect, connectModern } from "../support/clients.mjs";
import { PATIENCE_MS, until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { ERAS, installPeer } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

const capabilities = { elicitation: { form: {}, url: {} }, sampling: {}, roots: { listChanged: true } };

const ELICIT = {
  method: "elicitation/create",
  params: {
    mode: "form",
    message: "Who?",
    requestedSchema: { type: "object", properties: { who: { type: "string" } } },
  },
};
const SAMPLE = {
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: { type: "text", text: "Who?" } }], maxTokens: 5 },
};
const ROOTS = { method: "roots/list", params: {} };

const QUESTIONS = [
  [ELICIT, schemas.ElicitRequestSchema, (who) => ({ action: "accept", content: { who } })],
  [
    SAMPLE,
    schemas.CreateMessageRequestSchema,
    (who) => ({ role: "assistant", model: "m", content: { type: "text", text: who } }),
  ],
  [ROOTS, schemas.ListRootsRequestSchema, (who) => ({ roots: [{ uri: `file:///${who}` }] })],
];

/** An official client that signs each answer with `who`, and keeps what it was `asked`. */
async function answeringClient(world, era, who) {
  const client = await (era === "modern" ? connectModern : connect)(world, { capabilities });
  const asked = [];
  for (const [{ method }, schema, answer] of QUESTIONS) {
    client.setRequestHandler(era === "modern" ? method : schema, ({ params }) => {
      asked.push(params);
      return answer(who);
    });
  }
  const call = async (name, given) => textOf(await client.callTool({ name, arguments: given }));
  return {
    who,
    asked,
    call,
    ask: async (plugin, question) => JSON.parse(await call(`${plugin}__ask`, question)),
  };
}

test("a plugin's question", async (t) => {
  const world = createWorld(t);
  const manifest = { server: { sharing: "per-client" } };
  const [legacy, modern] = [
    await installPeer(world, "legacy"),
    await installPeer(world, "modern", { revision: ERAS.modern }),
  ];
  const own = await installPeer(world, "own", { manifest });
  const clients = [
    await answeringClient(world, "legacy", "legacy"),
    await answeringClient(world, "modern", "modern"),
  ];
  const askedCounts = () => clients.map(({ asked }) => asked.length);

  for (const client of clients) {
    for (const plugin of ["legacy", "modern", "own"]) {
      await t.test(`goes from the ${plugin} plugin to its ${client.who} caller alone, and back`, async () => {
        const questions = plugin === "legacy" ? QUESTIONS.slice(0, 2) : QUESTIONS;
        const expected = clients.map((one) => one.asked.length + (one === client ? questions.length : 0));
        for (const [question, , answer] of questions) {
          assert.deepEqual(await client.ask(plugin, question), { result: answer(client.who) });
          for (const [key, value] of Object.entries(question.params))
            assert.deepEqual(client.asked.at(-1)[key], value);
        }
        assert.deepEqual(askedCounts(), expected);
      });
    }
  }

  for (const peer of [modern, own]) {
    await t.test(`of the ${peer.name} plugin finds its caller while two are calling`, async () => {
      const answers = clients.map(({ ask, who }) => ask(peer.name, { ...ELICIT, gate: who }));
      for (const { who } of clients) await peer.untilWaitingAt(who);
      for (const { who } of clients) peer.open(who);
      assert.deepEqual(
        (await Promise.all(answers)).map(({ result }) => result.content.who),
        ["legacy", "modern"],
      );
    });
  }

  await t.test("of a shared legacy plugin is refused while two are calling", async () => {
    const before = askedCounts();
    const waiting = clients[0].call("legacy__echo", { message: "done", gate: "both" });
    await legacy.untilWaitingAt("both");
    for (const question of [ELICIT, SAMPLE]) {
      assert.match((await clients[1].ask("legacy", question)).error.message, /cannot tell which client/);
    }
    legacy.open("both");
    assert.deepEqual([await waiting, askedCounts()], ["done", before]);
    assert.match((await world.run(["logs", "legacy"])).stdout, /per-client/);
  });

  await t.test("is not put to a client that cannot take it", async () => {
    const unable = await connectRaw(world, { capabilities: { elicitation: {} } });
    const link = {
      method: ELICIT.method,
      params: { mode: "url", message: "Go", url: "https://example.com", elicitationId: "1" },
    };
    for (const question of [SAMPLE, link]) {
      assert.match(JSON.parse(await unable.text("legacy__ask", question)).error.message, /does not support/);
    }
    assert.match(
      JSON.stringify(await unable.request("tools/call", { name: "modern__ask", arguments: SAMPLE })),
      /does not support/,
    );
    assert.deepEqual(unable.questions(), []);
  });

  await t.test("is refused at once on the command line", async () => {
    const call = (plugin) => ["call", plugin, "ask", JSON.stringify(ELICIT)];
    assert.ok(JSON.parse(textOf(await world.json(call("legacy"), { timeout: PATIENCE_MS }))).error);
    assert.match((await world.fails("call-failed", call("modern"))).text, /AI client/);
  });

  await t.test("cannot be answered by another client, and its call is sent only once", async () => {
    const options = { revision: ERAS.modern, capabilities };
    const [caller, other] = [await connectRaw(world, options), await connectRaw(world, options)];
    const [calls, params] = [legacy.callsOf("ask").length, { name: "legacy__ask", arguments: ELICIT }];
    const { inputRequests, requestState } = await caller.result("tools/call", params);
    const retry = {
      ...params,
      requestState,
      inputResponses: { [Object.keys(inputRequests)[0]]: { action: "decline" } },
    };
    assert.equal((await other.error("tools/call", retry)).code, -32602);
    assert.deepEqual(JSON.parse(textOf(await caller.result("tools/call", retry))), {
      result: { action: "decline" },
    });
    assert.equal((await caller.error("tools/call", retry)).code, -32602);
    assert.equal(legacy.callsOf("ask").length, calls + 1);
  });

  await t.test("is withdrawn when its plugin crashes", async () => {
    const client = await connectRaw(world, { capabilities });
    const told = client.failure("own__ask", ELICIT);
    const { id } = await until("it is asked", () => client.questions()[0]);
    await client.failure("own__crash");
    assert.match(await told, /stopped before it answered/);
    await until("it is withdrawn", () =>
      client.notices("cancelled").some(({ requestId }) => requestId === id),
    );
  });

  await t.test("for roots can be asked again, as a client's own process hears of a change", async () => {
    const client = await connectRaw(world, { capabilities });
    await Promise.all([client.identify("own"), client.identify("legacy")]);
    const method = "notifications/roots/list_changed";
    client.send({ method });
    await until("it is told", () => own.heard(method).length > 0);
    await client.identify("legacy");
    assert.deepEqual([own.heard(method).length, legacy.heard(method).length], [1, 0]);
  });

  await t.test("for roots, right after the start, goes to the owner of the process", async () => {
    const eager = await installPeer(world, "eager", { manifest, asksForRoots: true });
    const answers = () => eager.heard().filter(({ id }) => id === "roots");
    const before = answers().length;
    await clients[0].call("eager__identify");
    const { result } = await until("it is answered", () => answers()[before]);
    assert.deepEqual(result.roots, [{ uri: "file:///legacy" }]);
  });
});
