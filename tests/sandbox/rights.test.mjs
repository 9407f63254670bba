// `allow` and `revoke` change what an installed plugin reaches.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { installHostProbe, installProbe } from "./support/probe.mjs";
import { startEcho } from "./support/servers.mjs";

const permissionsOf = async (world) => (await world.json(["show", "probe"])).permissions;

test("a host is allowed in the running process, and the change is logged", async (t) => {
  const world = createWorld(t);
  const [echo, probe] = [await startEcho(world), await installProbe(world)];
  const { instance } = await probe.can("self");
  await probe.cannot("tcp", echo.at(), /blocked/);

  await world.json(["allow", "probe", "network", `localhost:${echo.port}`]);
  assert.equal(await probe.can("tcp", echo.at()), "hello");
  assert.equal((await probe.can("self")).instance, instance);
  assert.deepEqual(await world.json(["blocked"]), []);
  assert.match((await world.run(["logs", "probe"])).stdout, new RegExp(`Allowed.*localhost:${echo.port}`));
});

test("revoking a host closes its open connections, and no others", async (t) => {
  const world = createWorld(t);
  const [revoked, kept] = [await startEcho(world), await startEcho(world)];
  const probe = await installProbe(world, {
    permissions: [{ network: revoked.host }, { network: kept.host }],
  });
  await probe.can("tcp", { ...revoked.at(), keep: "revoked" });
  await probe.can("tcp", { ...kept.at(), keep: "kept" });
  assert.equal(await probe.can("again", { keep: "revoked" }), "again");

  await world.json(["revoke", "probe", "network", `localhost:${revoked.port}`]);
  await until("the server's end is closed", () => revoked.open.size === 0);
  await probe.cannot("again", { keep: "revoked" }, /closed|ECONNRESET|EPIPE/);
  assert.equal(await probe.can("again", { keep: "kept" }), "again");

  await world.restartService();
  await probe.cannot("tcp", revoked.at(), /blocked/);
  assert.deepEqual(await permissionsOf(world), [{ network: kept.host }]);
});

test("a folder is allowed for reading, then writing, and revoked step by step", async (t) => {
  const world = createWorld(t);
  const folder = writeFiles(join(world.home, "my notes"), { a: "first" });
  const file = { path: join(folder, "a") };
  const probe = await installProbe(world);
  await probe.cannot("read", file, /ENOENT/);

  await world.json(["allow", "probe", "read", "~/my notes"]);
  assert.equal(await probe.can("read", file), "first");
  await probe.cannot("write", file, /EROFS/);

  await world.json(["allow", "probe", "write", "../home/my notes/"]);
  await probe.can("write", { ...file, text: "second" });
  assert.equal(readFileSync(file.path, "utf8"), "second");

  await world.json(["revoke", "probe", "write", folder]);
  await probe.cannot("write", file, /EROFS/);
  await world.json(["revoke", "probe", "read", "."], { cwd: folder });
  await probe.cannot("read", file, /ENOENT/);
  assert.deepEqual(await permissionsOf(world), []);
});

test("a folder of the manifest's can be revoked and allowed again", async (t) => {
  const world = createWorld(t);
  const folder = writeFiles(join(world.home, "notes"), { a: "text" });
  const file = { path: join(folder, "a") };
  const probe = await installProbe(world, { permissions: [{ write: "~/notes" }] });
  assert.equal(await probe.can("read", file), "text");
  await world.json(["revoke", "probe", "write", folder]);
  await probe.cannot("read", file, /ENOENT/);
  await world.json(["allow", "probe", "write", folder]);
  assert.equal(await probe.can("read", file), "text");
});

test("allowing a link grants, and shows, where it leads", async (t) => {
  const world = createWorld(t);
  const folder = writeFiles(world.folder("disk/notes"), { a: "text" });
  symlinkSync(folder, join(world.home, "notes"));
  const probe = await installProbe(world);
  await world.json(["allow", "probe", "read", "~/notes"]);
  assert.deepEqual(await permissionsOf(world), [{ read: folder }]);
  assert.equal(await probe.can("read", { path: join(folder, "a") }), "text");
  await world.json(["revoke", "probe", "read", "~/notes"]);
  await probe.cannot("read", { path: join(folder, "a") }, /ENOENT/);
});

test("bad input changes nothing", async (t) => {
  const world = createWorld(t);
  const folder = writeFiles(join(world.home, "notes"), { "inner/a": "" });
  const permissions = [{ network: "*.site.localhost" }, { write: folder }];
  await installProbe(world, { permissions });
  await installHostProbe(world);
  symlinkSync(world.state, join(world.home, "shortcut"));
  const refused = (...args) => world.fails("invalid-permission", args);
  t.afterEach(async () => assert.deepEqual(await permissionsOf(world), permissions));

  await t.test("what is not a host", async () => {
    const values = [
      "",
      "two words",
      "https://a.localhost/b",
      "localhost:0",
      "localhost:99999",
      "a.*.localhost",
    ];
    for (const value of values) await refused("allow", "probe", "network", value);
  });

  await t.test("a path that is empty, missing or Plugyard's own", async () => {
    for (const path of ["", "~/absent", "~/absent/../notes2", world.state, "~/shortcut/data"]) {
      await refused("allow", "probe", "write", path);
    }
  });

  await t.test("a right that it lacks, or would keep through a wider one", async () => {
    await refused("revoke", "probe", "network", "other.localhost");
    await refused("revoke", "probe", "read", world.work);
    assert.match((await refused("revoke", "probe", "network", "a.site.localhost")).message, /wider/);
    assert.match((await refused("revoke", "probe", "write", join(folder, "inner"))).message, /wider/);
  });

  await t.test("an unknown kind, an unknown plugin, and a plugin with full access", async () => {
    await world.fails("usage", ["allow", "probe", "execute", folder]);
    await world.fails("usage", ["allow", "probe", "read", folder, "--private"]);
    for (const verb of ["allow", "revoke"]) {
      await world.fails("plugin-not-found", [verb, "absent", "read", folder]);
      await world.fails("unsupported", [verb, "unconfined", "read", folder]);
    }
  });
});

test("a folder that no sandbox opens cannot be allowed", async (t) => {
  const world = createWorld(t);
  await installProbe(world);
  await world.fails("invalid-permission", ["allow", "probe", "read", world.env.XDG_RUNTIME_DIR]);
  assert.deepEqual(await permissionsOf(world), []);
});

test("allowing the whole home folder prints a warning, and a folder in it does not", async (t) => {
  const world = createWorld(t);
  await installProbe(world);
  const printed = async (path) => {
    const { code, stdout, stderr } = await world.run(["allow", "probe", "read", path]);
    assert.equal(code, 0, stderr);
    return stdout + stderr;
  };
  const warning = /(!|warning).*home folder/i;
  assert.doesNotMatch(await printed(writeFiles(join(world.home, "notes"), { a: "" })), warning);
  assert.match(await printed("~"), warning);
});
