// What passes between a client and a plugin, in each pairing of their eras.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { ERAS, installPeer, tool } from "./support/peer.mjs";
import { connectRaw, META } from "./support/raw.mjs";

const future = { futureKey: { kept: [1, null] } };

function offering(era) {
  const numbers = [1, 2, 3, 4, 5];
  return {
    revision: ERAS[era],
    pageSize: 2,
    instructions: `Treat ${era} with care.`,
    tools: [tool("unusual", future)],
    prompts: numbers.map((number) => ({ name: `prompt${number}`, ...future })),
    resources: [...numbers.map((number) => `${era}://${number}`), "both://same"].map((uri) => ({
      name: uri,
      uri,
      ...future,
    })),
    resourceTemplates: [`${era}://item/{id}`, "both://item/{id}"].map((uriTemplate) => ({
      name: "item",
      uriTemplate,
    })),
  };
}

test("between", async (t) => {
  const world = createWorld(t);
  const peers = {};
  for (const era of Object.keys(ERAS)) peers[era] = await installPeer(world, era, offering(era));

  for (const [clientEra, revision] of Object.entries(ERAS)) {
    const [client, other] = [await connectRaw(world, { revision }), await connectRaw(world, { revision })];

    for (const [name, peer] of Object.entries(peers)) {
      const pairing = (what, check) => t.test(`a ${clientEra} client and a ${name} plugin: ${what}`, check);

      await pairing("instructions and every page of each list", async () => {
        assert.ok(client.hello.result.instructions.includes(`Treat ${name} with care.`));
        for (const [key, identity, count] of [
          ["prompts", "name", 5],
          ["resources", "uri", 5],
        ]) {
          const { [key]: all, nextCursor } = await client.result(`${key}/list`);
          const own = all.filter((item) => item[identity].startsWith(name));
          assert.deepEqual([own.length, own[4].futureKey, nextCursor], [count, future.futureKey, undefined]);
        }
        const { tools } = await client.result("tools/list");
        assert.deepEqual(
          tools.find((listed) => listed.name === `${name}__unusual`),
          tool(`${name}__unusual`, future),
        );
      });

      await pairing("unknown fields and errors", async () => {
        const given = {
          content: [{ type: "text", text: "", ...future }],
          structuredContent: future,
          ...future,
        };
        const result = await client.call(
          `${name}__give`,
          { result: { ...given, _meta: future } },
          { ...future, _meta: future },
        );
        const { _meta, resultType, ...rest } = result;
        assert.deepEqual([rest, _meta.futureKey], [given, future.futureKey]);
        assert.equal(resultType, client.isModern ? "complete" : undefined);
        const { params } = peer.callsOf("give").at(-1);
        assert.deepEqual([params.futureKey, params._meta.futureKey], [future.futureKey, future.futureKey]);
        assert.equal(params._meta[`${META}protocolVersion`], name === "modern" ? ERAS.modern : undefined);

        const refusal = { code: -31999, message: "Not today.", data: future };
        assert.deepEqual(
          await client.error("tools/call", { name: `${name}__refuse`, arguments: refusal }),
          refusal,
        );
      });

      await pairing("resources, also under a URI that two plugins claim", async () => {
        const read = async (uri) => (await client.result("resources/read", { uri })).contents;
        for (const uri of [`${name}://3`, `${name}://item/9`]) {
          assert.deepEqual(await read(uri), [{ uri, text: `${name} has ${uri}` }]);
        }
        const [uri, template] = ["both://same", "both://item/{id}"].map((own) => `plugyard://${name}/${own}`);
        assert.ok((await client.result("resources/list")).resources.some((listed) => listed.uri === uri));
        assert.deepEqual(await read(uri), [{ uri, text: `${name} has both://same` }]);
        assert.equal((await read(template.replace("{id}", "4")))[0].text, `${name} has both://item/4`);
        const asked = { ref: { type: "ref/resource", uri: template }, argument: { name: "id", value: "" } };
        assert.deepEqual((await client.result("completion/complete", asked)).completion.values, [
          "both://item/{id}",
        ]);
      });

      await pairing("a link in a result, to a resource that is not listed", async () => {
        const uri = `elsewhere://${clientEra}/${name}`;
        const notFound = client.isModern ? -32602 : -32002;
        assert.equal((await client.error("resources/read", { uri })).code, notFound);
        assert.ok(!peer.heard("resources/read").some(({ params }) => params.uri === uri));
        await client.call(`${name}__give`, {
          result: { content: [{ type: "resource_link", name: "it", uri }] },
        });
        assert.equal((await client.result("resources/read", { uri })).contents[0].text, `${name} has ${uri}`);
      });

      await pairing("updates, for as long as each client watches", async () => {
        const [uri, last] = [`${name}://1`, `${name}://2`];
        const count = (watcher, about) =>
          watcher.notices("resources/updated").filter((notice) => notice.uri === about).length;
        const stops = [await client.watch(uri), await other.watch(uri), await client.watch(last)];
        await client.call(`${name}__touch`, { uri });
        await until("both are told", () => count(client, uri) > 0 && count(other, uri) > 0);
        await stops[0]();
        await client.call(`${name}__touch`, { uri });
        await client.call(`${name}__touch`, { uri: last });
        await until("each is told of its own", () => count(other, uri) > 1 && count(client, last) > 0);
        assert.deepEqual([count(client, uri), count(other, uri), count(other, last)], [1, 2, 0]);

        const endings = () =>
          peer.heard(name === "modern" ? "notifications/cancelled" : "resources/unsubscribe").length;
        const before = endings();
        await Promise.all(stops.slice(1).map((stop) => stop()));
        await until("the plugin is told that nobody watches", () => endings() >= before + 2);
      });

      await pairing("progress, to each client under its own token", async () => {
        const _meta = { progressToken: name };
        const report = (caller, times) => caller.call(`${name}__report_progress`, { times }, { _meta });
        await Promise.all([
          report(client, 2),
          report(other, 3),
          client.call(`${name}__report_progress`, { times: 1 }),
        ]);
        const steps = (caller) =>
          caller
            .notices("progress")
            .filter(({ progressToken }) => progressToken === name)
            .map(({ progress, total }) => `${progress}/${total}`);
        assert.deepEqual(
          [steps(client), steps(other)],
          [
            ["1/2", "2/2"],
            ["1/3", "2/3", "3/3"],
          ],
        );
      });

      await pairing("log messages, from the level that the caller chose", async () => {
        const levelsAt = async (caller, level) => {
          const data = `${name} at ${level}`;
          if (!caller.isModern) await caller.result("logging/setLevel", { level });
          const _meta = caller.isModern ? { [`${META}logLevel`]: level } : {};
          await caller.call(`${name}__log`, { levels: ["debug", "info", "error"], data }, { _meta });
          return caller
            .notices("message")
            .filter((notice) => notice.data.startsWith(name))
            .map((notice) => notice.level);
        };
        assert.deepEqual(await levelsAt(client, "info"), ["info", "error"]);
        assert.deepEqual(await levelsAt(other, "error"), ["error"]);
        const asked =
          name === "modern"
            ? peer.callsOf("log").at(-2).params._meta[`${META}logLevel`]
            : peer.heard("logging/setLevel").at(-1).params.level;
        assert.equal(asked, "info");
      });
    }
  }

  // Last, since a client that gave a call up counts as a caller for a while.
  for (const [clientEra, revision] of Object.entries(ERAS)) {
    for (const [name, peer] of Object.entries(peers)) {
      await t.test(`a ${clientEra} client and a ${name} plugin: cancelling, and leaving`, async () => {
        // Both use the same request id.
        const callers = [await connectRaw(world, { revision }), await connectRaw(world, { revision })];
        const gates = ["cancelled", "left"].map((how) => `${clientEra}-${how}`);
        const ids = callers.map((caller, index) =>
          caller.begin("tools/call", { name: `${name}__echo`, arguments: { gate: gates[index] } }),
        );
        const [cancelled, left] = await Promise.all(gates.map((gate) => peer.untilWaitingAt(gate)));
        const isTold = ({ id }) =>
          peer.heard("notifications/cancelled").some(({ params }) => params.requestId === id);

        callers[0].cancel(ids[0]);
        await until("the plugin is told", () => isTold(cancelled));
        peer.open(gates[0]);
        await callers[0].identify(name);
        assert.deepEqual([isTold(left), callers[0].received.some(({ id }) => id === ids[0])], [false, false]);
        await callers[1].leave();
        await until("the plugin is told", () => isTold(left));
      });
    }
  }
});
