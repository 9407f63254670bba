// What `adopt` says before and after, and its exit status.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { variable } from "../support/plugins.mjs";
import { startPythonIndex } from "../support/python-index.mjs";
import { startSite } from "../support/site.mjs";
import { APPROVE_UNTRUSTED, createWorld } from "../support/world.mjs";
import { callThrough } from "./support/entries.mjs";
import { entriesOf, writeEntries } from "./support/formats.mjs";
import { assertAdopts, localServer } from "./support/servers.mjs";

const occurrences = (text, part) => text.split(part).length - 1;

test("the review", async (t) => {
  const world = createWorld(t);
  const notes = writeFiles(join(world.home, "notes"), { "todo.txt": "" });
  const servers = {
    filer: localServer(world, "filer", { args: [notes, "--label=a b"], env: { LEVEL: "3" } }),
    online: localServer(world, "online", { env: { API_URL: "http://127.0.0.1:9/v1" } }),
    waiting: localServer(world, "waiting", { env: { REGION: variable("env:UNSET_REGION") } }),
    broken: { command: "no-such-program" },
  };
  writeEntries(world, "cursor", servers);

  await t.test("opens with one line for each server, and then gives its exact command", async () => {
    const { stdout } = await world.run(["adopt", "--dry-run"]);
    const [title, filer, online, waiting] = stdout.split("\n");
    assert.equal(title, "3 servers to adopt");
    assert.match(filer, /^ {2}filer +keeps .*~\/notes.*; loses the network, your other files$/);
    assert.match(online, /^ {2}online +keeps .*127\.0\.0\.1:9.*; loses other hosts/);
    assert.match(waiting, /^ {2}waiting .*; DECIDE: a value for waiting\.UNSET_REGION/);
    assert.match(stdout, /filer: LEVEL=3 \S+node \S+server\.mjs \S+notes '--label=a b'\n/);
    assert.ok(stdout.split("\n").length < 30, stdout);
    assert.match((await world.run(["adopt", "--dry-run", "--details"])).stdout, /It cannot\n/);
  });

  await t.test("is printed once, and a server that is left out makes the status 1", async () => {
    const args = ["adopt", ...APPROVE_UNTRUSTED, "--only", "filer", "--only", "broken"];
    const { code, stdout, stderr } = await world.run(args);
    const counts = ["'--label=a b'", "no-such-program"].map((part) => occurrences(stdout + stderr, part));
    assert.deepEqual([code, counts], [1, [1, 1]], stdout + stderr);
    assert.match(stdout, /Adopted filer.*Not adopted.*broken/s);
    assert.deepEqual(entriesOf(world, "cursor").broken, servers.broken);
  });
});

test("a server that must be built is adopted with --allow-build, also if another's build fails", async (t) => {
  const world = createWorld(t, { uv: true });
  const index = await startPythonIndex(world);
  index.publish({ buildTrace: join(world.root, "build-ran") });
  index.publish({ name: "unbuildable", backend: "raise SystemExit(1)" });
  const entry = (name) => ({ command: "uvx", args: [name] });
  writeEntries(world, "cursor", { built: entry("fixture-server"), unbuildable: entry("unbuildable") });
  assert.match((await world.fails("approval-needed", ["adopt", ...APPROVE_UNTRUSTED])).hint, /--allow-build/);
  const { skipped, code } = await assertAdopts(world, ["built"], ["--allow-build"]);
  assert.deepEqual([skipped.map(({ name }) => name), code], [["unbuildable"], 1]);
  assert.equal(
    JSON.parse(await callThrough(world, entriesOf(world, "cursor").built, "report")).label,
    "1.0.0",
  );
});

test("doctor reports a plugin whose calls are refused, until the user has decided", async (t) => {
  const world = createWorld(t);
  const { url } = await startSite(world);
  const prelude = `await fetch("${url}").catch(() => {});`;
  writeEntries(world, "cursor", { caller: localServer(world, "caller", { prelude }) });
  assert.match(
    (await world.run(["adopt", ...APPROVE_UNTRUSTED])).stdout,
    /Adopted caller.*plugyard blocked caller/s,
  );
  const { code, stdout } = await world.run(["doctor"]);
  assert.deepEqual([code, /calls are being refused.*127\.0\.0\.1/.test(stdout)], [0, true], stdout);
  await world.json(["blocked", "caller", "--never", new URL(url).host]);
  assert.doesNotMatch((await world.run(["doctor"])).stdout, /being refused/);
});
