// An adopted entry can always be given back, whatever has happened since.

import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesHolding, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { processesWith } from "../support/processes.mjs";
import { until } from "../support/wait.mjs";
import { APPROVE_UNTRUSTED, createWorld } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import { addClient, assertLeadsTo, removeClient } from "./support/entries.mjs";
import {
  entriesOf,
  fileOf,
  readConfig,
  rewrite,
  sectionOf,
  textIn,
  writeConfig,
  writeEntries,
} from "./support/formats.mjs";
import { adopt, assertAdopts, localServer, newKey, undo } from "./support/servers.mjs";

const NAMES = ["a", "b", "c"];
const WAIT_AT_GATE =
  'if (existsSync(new URL("../gate", import.meta.url))) process.argv.push("--hang-at-start");';

function filesWith(url, key) {
  return {
    zed: `{"context_servers": {
  "a": {"url": "${url}?a", /* mine */ "headers": {"X-Api-Key": "${key}"}},
      // odd indentation
      "b" : { "url" : "${url}?b", },
  "c": {
    "url": "${url}?c" // last
  }
}}`,
    codex: `[mcp_servers]
c = { url = '${url}?c' } # inline

[mcp_servers.a]
url = "${url}?a"   # mine

[mcp_servers.b]
# inside
url = "${url}?b"

[mcp_servers.a.http_headers]
X-Api-Key = "${key}"
`,
    goose: `extensions:
  a:
    type: streamable_http # mine
    uri: '${url}?a'
    headers: {X-Api-Key: ${key}}

  # about b
  b: {type: streamable_http, uri: "${url}?b"}
  c:
      type: streamable_http
      uri: ${url}?c`,
  };
}

test("undoing", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const [remote, key] = [await startEcho(world, KINDS.legacy), newKey()];
  const originals = filesWith(remote.url, key);
  const ids = Object.keys(originals);
  const adoptAfresh = async () => {
    await undo(world);
    for (const id of ids) writeConfig(world, id, originals[id]);
    const before = Object.fromEntries(ids.map((id) => [id, entriesOf(world, id)]));
    await assertAdopts(world, NAMES);
    return before;
  };
  const assertOriginal = () => {
    for (const id of ids) assert.equal(textIn(world, id), originals[id]);
  };

  for (const order of ["abc", "bca", "cab"]) {
    await t.test(`entry by entry gives the original bytes, in the order ${order}`, async () => {
      const before = await adoptAfresh();
      await undo(world, "--only", order[0]);
      for (const id of ids) {
        assert.deepEqual(entriesOf(world, id)[order[0]], before[id][order[0]]);
        assertLeadsTo(world, entriesOf(world, id)[order[1]], order[1]);
      }
      for (const name of order.slice(1)) await undo(world, "--only", name);
      assertOriginal();
    });
  }

  await t.test("in one client leaves the others, and the entry for all plugins", async () => {
    await adoptAfresh();
    assert.match((await addClient(world, "zed")).notes.join(), /twice.*--per-plugin/);
    await undo(world, "--client", "zed");
    assert.ok(entriesOf(world, "zed").plugyard && entriesOf(world, "zed").a.url);
    assertLeadsTo(world, entriesOf(world, "codex").a, "a");
    for (const id of ids) await removeClient(world, id);
    assertOriginal();
  });

  await t.test("keeps what the client has written since", async () => {
    const before = await adoptAfresh();
    for (const id of ids) {
      rewrite(world, id, (config, servers) => {
        config.startups = 8;
        servers.b.timeout = 99;
        servers.later = { command: "later" };
      });
    }
    await undo(world);
    for (const id of ids) {
      const servers = { ...before[id], b: { ...before[id].b, timeout: 99 }, later: { command: "later" } };
      assert.deepEqual(readConfig(fileOf(world, id)), { startups: 8, [sectionOf(id)]: servers });
    }
  });

  await t.test("leaves an entry that the user has replaced or deleted, and says so", async () => {
    const before = await adoptAfresh();
    rewrite(world, "zed", (_, servers) => {
      servers.a = { command: "newer" };
      delete servers.b;
    });
    const { skipped } = await undo(world);
    assert.deepEqual(skipped.map(({ name }) => name).sort(), ["a", "b"]);
    assert.deepEqual(entriesOf(world, "zed"), { a: { command: "newer" }, c: before.zed.c });
  });

  await t.test("waits for a file that is broken or read-only, and forgets nothing", async () => {
    await adoptAfresh();
    const adopted = textIn(world, "zed");
    writeConfig(world, "zed", adopted.slice(0, -1));
    chmodSync(fileOf(world, "goose"), 0o444);
    assert.equal((await world.run(["adopt", "--undo", "--yes"])).code, 1);
    assert.equal(textIn(world, "codex"), originals.codex);
    writeConfig(world, "zed", adopted);
    chmodSync(fileOf(world, "goose"), 0o644);
    await undo(world);
    assertOriginal();
  });

  await t.test("is still possible for a removed plugin, in each syntax", async () => {
    const before = await adoptAfresh();
    await world.json(["remove", "a", "--yes"]);
    await undo(world);
    for (const id of ids) assert.deepEqual(entriesOf(world, id), before[id]);
  });

  await t.test("is no longer possible once its original is forgotten, and its key is then gone", async () => {
    await adoptAfresh();
    await world.json(["remove", "a", "--yes", "--forget-original"]);
    await undo(world);
    for (const id of ids) assert.deepEqual(Object.keys(entriesOf(world, id)).sort(), ["b", "c"]);
    assert.deepEqual(filesHolding(world.root, key), []);
  });
});

test("in the middle of an adoption", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const keys = [newKey(), newKey()];
  const gate = join(writeFiles(world.home, { "code/slow/gate": "" }), "code/slow/gate");
  const original = writeEntries(world, "cursor", {
    quick: localServer(world, "quick", { env: { FIXTURE_TOKEN: keys[0] } }),
    slow: localServer(world, "slow", { prelude: WAIT_AT_GATE, env: { FIXTURE_TOKEN: keys[1] } }),
  });

  await t.test("`kill -9` of the service loses nothing", async () => {
    const { done } = world.start(["adopt", ...APPROVE_UNTRUSTED]);
    const slowProcesses = () => processesWith(join(world.home, "code/slow/build"));
    await until("the second is on trial", () => slowProcesses().length > 0);
    assertLeadsTo(world, entriesOf(world, "cursor").quick, "quick");
    await world.killService();
    assert.equal((await done).code, 1);
    await until("the trial has ended", () => slowProcesses().length === 0);
    assert.equal(entriesOf(world, "cursor").slow.env.FIXTURE_TOKEN, keys[1]);
    assert.deepEqual(await world.installedNames(), ["quick"]);

    rmSync(gate);
    await assertAdopts(world, ["slow"]);
    await undo(world);
    assert.equal(textIn(world, "cursor"), original);
    for (const key of keys) assert.deepEqual(filesHolding(world.state, key), []);
  });

  await t.test("an entry that the user changes stays as the user has it", async () => {
    const remote = await startEcho(world, KINDS.legacy);
    writeEntries(world, "zed", { moving: { url: remote.url } });
    let changed;
    remote.disturb = () => {
      changed = writeEntries(world, "zed", { moving: { url: `${remote.url}?moved` } });
    };
    const { servers } = await adopt(world, ["--client", "zed"]);
    assert.deepEqual([servers[0].error.code, textIn(world, "zed")], ["client-changed", changed]);
  });
});
