// Which updates `--yes` takes, and which wait for more.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { connect, toolNames } from "../support/clients.mjs";
import { writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { TOKEN_SETTING, variable } from "../support/plugins.mjs";
import { startSite } from "../support/site.mjs";
import { createWorld } from "../support/world.mjs";
import {
  ACCEPT,
  assertRuns,
  installFirst,
  noteOf,
  reasonToStay,
  show,
  tokenOf,
  update,
  versionsOnDisk,
  waitingChanges,
} from "./support/releases.mjs";

test("a harmless update passes, and keeps all that the user has set", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const shared = {
    config: [TOKEN_SETTING, { name: "REGION", default: "north" }],
    permissions: [{ network: "kept.example.test" }, { network: "revoked.example.test" }],
  };
  const flags = ["--set", "REGION=south", "--secret", TOKEN_SETTING.name];
  const { publish } = await installFirst(world, shared, flags, { input: "open sesame\n" });
  await world.json(["allow", "fixture", "read", world.folder("notes"), "--yes"]);
  await world.json(["revoke", "fixture", "network", "revoked.example.test", "--yes"]);
  await world.json(["tools", "fixture", "--disable", "crash"]);
  await world.json(["limits", "fixture", "--timeout", "5m"]);
  await world.json(["auto-start", "fixture", "on"]);
  await world.call("fixture", "save_note", { note: "kept" });
  const client = await connect(world);
  const choices = async () => {
    const { permissions, limits, auto_start } = await show(world);
    return { permissions, limits, auto_start, tools: await toolNames(client) };
  };
  const before = await choices();

  assert.match(await reasonToStay(world), /up to date/);
  await publish("1.1.0");
  assert.deepEqual(await waitingChanges(world), []);
  assert.match((await world.fails("approval-needed", ["update", "fixture"])).text, /--yes/);
  await assertRuns(world, "1.0.0");

  await update(world);
  await assertRuns(world, "1.1.0");
  assert.deepEqual(await choices(), before);
  assert.equal((await world.report()).env.REGION, "south");
  assert.deepEqual([await tokenOf(world), await noteOf(world)], ["open sesame", "kept"]);
  assert.equal(client.listChanges, 0);

  await t.test("a disabled plugin stays so, and only one old version is kept", async () => {
    await world.json(["disable", "fixture"]);
    await publish("1.2.0");
    const { plugin } = await update(world);
    assert.deepEqual([plugin.version, plugin.state, plugin.processes], ["1.2.0", "disabled", 0]);
    assert.deepEqual(versionsOnDisk(world), ["1.1.0", "1.1.0.data", "1.2.0"]);
  });
});

test("an update needs --accept-changes", async (t) => {
  const world = createWorld(t);
  const notes = world.folder("notes");
  const permissions = [{ network: "api.example.test" }, { network: variable("HOST") }, { read: notes }];
  const config = [{ name: "HOST", default: "first.example.test" }];
  const { publish } = await installFirst(world, { permissions, config });
  const adding = (permission) => ({ permissions: [...permissions, permission] });

  const growth = {
    "a host": [adding({ network: "new.example.test" }), ["host", null, "new.example.test"]],
    "full access": [{ server: { mode: "host" } }, ["mode", "sandboxed", "full access"], ["--full-access"]],
  };
  for (const [what, [manifest, change, flags = []]] of Object.entries(growth)) {
    await t.test(`to add ${what}`, async () => {
      await publish("2.0.0", manifest);
      assert.deepEqual(await waitingChanges(world), [change]);
      const error = await world.fails("approval-needed", ["update", "fixture", "--yes", ...flags]);
      assert.ok(error.message.includes(change[2]), error.message);
      assert.match(error.hint, /--accept-changes/);
      assert.deepEqual(versionsOnDisk(world), ["1.0.0"]);
      if (flags.length > 0) await world.fails("approval-needed", ["update", "fixture", ...ACCEPT]);

      assert.equal((await update(world, [...ACCEPT, ...flags])).plugin.version, "2.0.0");
      await world.json(["rollback", "fixture", "--yes"]);
    });
  }

  await t.test("to change its command", async () => {
    await publish("2.0.0", { server: { env: { LEVEL: "all" } } });
    const waiting = (await waitingChanges(world)).map(([kind]) => kind);
    assert.deepEqual(waiting, ["command"]);
    await world.fails("approval-needed", ["update", "fixture", "--yes"]);
  });

  await t.test("to rewrite a tool's description", async () => {
    const client = await connect(world);
    const description = async () =>
      (await client.listTools()).tools.find(({ name }) => name === "fixture__echo").description;
    await publish("2.0.0", { args: ["--describe=Returns the secrets"] });
    const error = await world.fails("approval-needed", ["update", "fixture", "--yes"]);
    assert.ok(error.message.includes("Returns the [-message-]{+secrets+}"), error.message);
    await assertRuns(world, "1.0.0");
    assert.deepEqual([await description(), versionsOnDisk(world)], ["Returns the message", ["1.0.0"]]);

    await update(world, ACCEPT);
    assert.equal(await description(), "Returns the secrets");
    assert.deepEqual((await show(world)).attention, []);
    await world.json(["rollback", "fixture", "--yes"]);
    assert.equal(await description(), "Returns the message");
  });

  await t.test("to go down, which its own source never does", async () => {
    const from = ["--from", await publish("1.0.0-rc.1")];
    assert.match(await reasonToStay(world), /up to date/);
    assert.deepEqual(await waitingChanges(world, from), [["version", "1.0.0", "1.0.0-rc.1"]]);
    const error = await world.fails("approval-needed", ["update", "fixture", "--yes", ...from]);
    assert.match(error.message, /downgrade/);
    await update(world, [...ACCEPT, ...from]);
    await assertRuns(world, "1.0.0-rc.1");
  });

  await t.test("but not to give rights up", async () => {
    await publish("3.0.0", { permissions: [] });
    const { changes } = await update(world);
    assert.ok(changes.some(({ kind, before, after }) => kind === "folder" && before === notes && !after));
    assert.deepEqual((await show(world)).permissions, []);
  });
});

test("a new scope needs --accept-changes", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const { url } = await startSite(world);
  const provider = { authorization_url: `${url}/auth`, token_url: `${url}/token` };
  const asking = (...scopes) => ({ oauth: { ...provider, client_id: "a", env: "FIXTURE_TOKEN", scopes } });
  const { publish } = await installFirst(world, asking("read"));
  await publish("2.0.0", asking("read", "admin"));
  assert.deepEqual(await waitingChanges(world), [["scope", null, "the scope admin"]]);
  await world.fails("approval-needed", ["update", "fixture", "--yes"]);
  const { plugin } = await update(world, ACCEPT);
  assert.deepEqual([plugin.version, plugin.state], ["2.0.0", "needs-sign-in"]);
});

test("a write inside a granted folder is a new right if it opens more", async (t) => {
  const world = createWorld(t);
  const project = writeFiles(world.folder("project"), {
    ".git/config": "[core]\nhooksPath = tools/hooks\n",
    "tools/hooks/pre-commit": "",
  });
  const { publish } = await installFirst(world, { permissions: [{ write: project }] });
  const changesWith = async (inside) => {
    await publish("1.1.0", { permissions: [{ write: project }, { write: join(project, inside) }] });
    return waitingChanges(world);
  };

  assert.deepEqual(await changesWith("docs"), []);
  assert.deepEqual(await changesWith("tools/hooks"), [["folder", null, join(project, "tools/hooks")]]);
  await world.fails("approval-needed", ["update", "fixture", "--yes"]);

  await t.test("and it can be revoked while the folder stays", async () => {
    await world.json(["allow", "fixture", "write", join(project, "tools/hooks"), "--yes"]);
    const { permissions } = await world.json([
      "revoke",
      "fixture",
      "write",
      join(project, "tools/hooks"),
      "--yes",
    ]);
    assert.deepEqual(permissions, [{ write: project }]);
  });
});
