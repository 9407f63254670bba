// A remote plugin that goes away, forgets, breaks off or never stops.

import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { connect, toolNames } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { assertEchoes, failureOf, untilEchoes } from "./support/calls.mjs";
import {
  isCall,
  KINDS,
  openEventStream,
  remoteManifest,
  startEcho,
  withSessions,
} from "./support/remote.mjs";

const MAYBE_DONE = /may or may not have taken effect/;

/** The stream that an answer would come on. */
function answerStream(remote, { response }) {
  if (remote.transport !== "sse") return openEventStream(response);
  response.writeHead(202).end();
  return remote.requests.findLast(({ method }) => method === "GET").response;
}

function* endlessEvent() {
  yield "data: ";
  for (const part = "x".repeat(1 << 16); ; ) yield part;
}

test("remote faults", async (t) => {
  const world = createWorld(t);
  const client = await connect(world);
  let count = 0;
  const installed = async (kind) => {
    const [remote, name] = [await startEcho(world, kind), `remote-${++count}`];
    await world.install(remoteManifest(world, name, remote));
    await assertEchoes(client, name, "before");
    return { remote, name };
  };
  const sent = (remote, text) =>
    remote.received("tools/call").filter(({ message }) => message.params.arguments.message === text).length;

  await t.test("a server that is down fails an install", async () => {
    const remote = await startEcho(world, KINDS.modern);
    await remote.stop();
    await world.installFails("unreachable", remoteManifest(world, "down", remote));
    assert.deepEqual(await world.installedNames(), []);
  });

  for (const [label, kind] of Object.entries(KINDS)) {
    await t.test(
      `${label}: while it is down its tools stay listed, and it is used again once back`,
      async () => {
        const { remote, name } = await installed(kind);
        await remote.stop();
        assert.match(await failureOf(client, name), /could not be reached|broke off/);
        assert.ok((await toolNames(client)).includes(`${name}__echo`));
        await remote.start();
        await untilEchoes(client, name, "after");
        assert.deepEqual(remote.calls, ["before", "after"]);
      },
    );

    await t.test(`${label}: a call whose stream is cut is not sent again`, async () => {
      const { remote, name } = await installed(kind);
      remote.disturb = (seen) => {
        if (!isCall(seen)) return false;
        const stream = answerStream(remote, seen);
        stream.write('data: {"jsonrpc":', () => stream.destroy());
        return true;
      };
      assert.match(await failureOf(client, name, "cut"), MAYBE_DONE);
      remote.disturb = null;
      await untilEchoes(client, name, "after");
      assert.equal(sent(remote, "cut"), 1);
    });

    await t.test(`${label}: an event that never ends is cut off`, async () => {
      const { remote, name } = await installed(kind);
      let flood;
      remote.disturb = (seen) => {
        if (!isCall(seen)) return false;
        flood = pipeline(Readable.from(endlessEvent()), answerStream(remote, seen)).catch(() => "closed");
        return true;
      };
      assert.match(await failureOf(client, name, "flood"), /a message over \d+ MiB/);
      assert.equal(await flood, "closed");
      remote.disturb = null;
      await untilEchoes(client, name, "after");
      assert.equal(sent(remote, "flood"), 1);
    });
  }

  await t.test("a call that gets no reply at all, or a gateway's error, is not sent again", async () => {
    const { remote, name } = await installed(KINDS.legacy);
    const faults = {
      dropped: (response) => response.destroy(),
      502: (response) => response.writeHead(502).end(),
    };
    for (const [fault, cause] of Object.entries(faults)) {
      remote.disturb = (seen) => isCall(seen) && cause(seen.response);
      assert.match(await failureOf(client, name, fault), MAYBE_DONE);
      remote.disturb = null;
      await untilEchoes(client, name, "after");
      assert.equal(sent(remote, fault), 1);
    }
  });

  for (const status of [404, 400]) {
    await t.test(`a session forgotten with ${status} is opened anew, and the call is made once`, async () => {
      const { remote, name } = await installed({
        ...KINDS.legacy,
        serve: (make) => withSessions(make, status),
      });
      await remote.stop();
      await remote.start();
      await assertEchoes(client, name, "restarted");
      remote.forgetSessions();
      const together = ["a", "b", "c"];
      await Promise.all(together.map((message) => assertEchoes(client, name, message)));
      assert.deepEqual(remote.calls.sort(), ["before", "restarted", ...together].sort());
    });
  }

  await t.test("a server that forgets every session is not called for ever", async () => {
    const { remote, name } = await installed(KINDS.legacy);
    remote.disturb = (seen) => isCall(seen) && seen.response.writeHead(404).end();
    assert.match(await failureOf(client, name, "lost"), /session/);
    assert.equal(sent(remote, "lost"), 2);
  });

  await t.test("stopping a plugin ends its session", async () => {
    const { remote, name } = await installed(KINDS.legacy);
    const session = remote.received("tools/call")[0].headers["mcp-session-id"];
    await world.json(["stop", name]);
    await until("the session is deleted", () =>
      remote.requests.some(
        ({ method, headers }) => method === "DELETE" && headers["mcp-session-id"] === session,
      ),
    );
  });
});
