// What a client gives a server beside its project: a home, a temp folder, variables, programs and time.

import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { writeFiles } from "../support/files.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbe } from "./support/probe.mjs";
import { IN_PROJECT, session } from "./support/sessions.mjs";

test("its dot files last across starts and installs, and are its own", async (t) => {
  const world = createWorld(t);
  const path = join(world.home, ".config/mail/token");
  await (await installProbe(world)).can("write", { path, text: "signed in" });
  assert.ok(!existsSync(path));

  await world.restartService();
  const probe = await installProbe(world, { version: "1.1.0" });
  assert.equal(await probe.can("read", { path }), "signed in");
  await (await installProbe(world, { name: "other" })).cannot("read", { path }, /ENOENT/);
});

test("links that it plants in its home lead no mount astray", async (t) => {
  const world = createWorld(t);
  const granted = writeFiles(join(world.home, ".tool/project"), { ".envrc": "" });
  const outside = world.folder("outside");
  const probe = await installProbe(world, { permissions: [{ write: granted }] });
  const ownHome = join((await world.json(["show", "probe"])).data_folder, ".home");

  for (const planted of [join(ownHome, ".tool"), ownHome]) {
    await world.json(["stop", "probe"]);
    rmSync(planted, { recursive: true });
    symlinkSync(outside, planted);
    await probe.cannot("write", { path: join(granted, ".envrc") }, /EROFS/);
    await probe.can("write", { path: join(world.home, ".own") });
    assert.deepEqual(readdirSync(outside), []);
  }
});

test("the client can open a temporary file that a tool names", async (t) => {
  const world = createWorld(t);
  await installProbe(world);
  const probe = await session(world, world.work);

  const path = (await probe.can("run", { argv: ["sh", "-c", "f=$(mktemp); echo shot >$f; echo $f"] })).trim();
  const fixed = `/tmp/${world.marker}.png`;
  const [, kept] = (await probe.says("write", { path: fixed })).match(/ is at (\S+) on this computer/);
  await world.json(["stop", "probe"]);
  assert.deepEqual([readFileSync(path, "utf8"), readFileSync(kept, "utf8")], ["shot\n", "written"]);
  assert.ok(!existsSync(fixed));
});

test("it gets the variables that it names, and the client's programs", async (t) => {
  const world = createWorld(t);
  const programs = writeFiles(join(world.home, "tools"), { greet: "#!/bin/sh\necho hello\n" });
  chmodSync(join(programs, "greet"), 0o755);
  await installProbe(world, {
    ...IN_PROJECT,
    server: { ...IN_PROJECT.server, pass_env: ["REGION", "UNSET"] },
  });

  for (const REGION of ["north", "south"]) {
    const env = { ...world.env, REGION, OTHER_TOKEN: "made-up", PATH: `${programs}:${world.env.PATH}` };
    const probe = await session(world, world.work, { env });
    const seen = (await probe.can("self")).env;
    assert.deepEqual([seen.REGION, seen.UNSET, seen.OTHER_TOKEN], [REGION, undefined, undefined]);
    assert.equal(await probe.can("run", { argv: ["greet"] }), "hello\n");
    await probe.cannot("write", { path: join(programs, "greet") });
  }
});

test("a health check does not end a plugin that is busy with a cancelled call", async (t) => {
  const world = createWorld(t);
  const folder = world.folder("signals");
  const [started, done] = [join(folder, "started"), join(folder, "done")];
  await installProbe(world, { server: { timeout: "3s" }, permissions: [{ write: folder }] });
  const probe = await session(world, world.work);
  const { instance } = await probe.can("self");

  const cancel = new AbortController();
  const request = { name: "block", arguments: { started, until: done } };
  const call = probe.client.callTool(request, undefined, { signal: cancel.signal });
  await until("it is at work", () => existsSync(started));
  cancel.abort();
  await assert.rejects(call);
  // Longer than a check's interval and its limit together.
  await sleep(8000);
  writeFileSync(done, "");
  assert.equal((await probe.can("self")).instance, instance);
});
