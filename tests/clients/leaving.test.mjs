// What becomes of a client's own entry, its secret and the plugin's data when a plugin is removed, undone or ejected.

import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesHolding, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { variable } from "../support/plugins.mjs";
import { askStore } from "../support/store.mjs";
import { createWorld } from "../support/world.mjs";
import { addClient, removeClient, statusOf } from "./support/entries.mjs";
import { entriesOf, textIn, writeEntries } from "./support/formats.mjs";
import { git, textOfFile, track, writeProject } from "./support/projects.mjs";
import { assertAdopts, localServer, newKey, reportThrough, undo } from "./support/servers.mjs";

test("an adopted plugin", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const key = newKey();
  const entry = localServer(world, "mine", { env: { FIXTURE_TOKEN: key, DOOR: "open sesame" } });
  const adoptAfresh = async (...flags) => {
    await world.run(["remove", "mine", "--yes", "--forget-original"]);
    writeEntries(world, "cursor", { mine: entry });
    await assertAdopts(world, ["mine"], flags);
  };
  const remove = (...flags) => world.json(["remove", "mine", "--yes", ...flags]);
  const changeKey = async () => {
    const renewed = newKey();
    await world.json(["config", "mine", "--secret", "FIXTURE_TOKEN"], { input: `${renewed}\n` });
    return renewed;
  };
  const backups = async () => (await statusOf(world, "cursor")).backups;

  await t.test(
    "names its data and shows the edit before it is removed, and its original is kept",
    async () => {
      await adoptAfresh();
      await world.call("mine", "save_note", { note: "precious" });
      for (const command of [["eject"], ["adopt", "--undo"]])
        assert.match((await world.run([...command, "--dry-run"])).stdout, /leaves behind 1 file .*note\.txt/);
      const { stdout, stderr } = await world.run(["remove", "mine"]);
      assert.match(stdout + stderr, /- +"mine": \{.*deletes 1 file .*note\.txt/s);

      assert.deepEqual((await remove()).data[0].files, ["note.txt"]);
      assert.deepEqual([entriesOf(world, "cursor"), await backups()], [{}, ["mine"]]);
      assert.deepEqual(filesHolding(world.root, key), []);
      await removeClient(world, "cursor");
      await world.json(["doctor", "--repair", "--yes"]);
      await undo(world);
      assert.deepEqual([entriesOf(world, "cursor"), await backups()], [{ mine: entry }, []]);
    },
  );

  await t.test(
    "has its backup until the user gives that up, and never overwrites another entry",
    async () => {
      await adoptAfresh();
      await remove();
      const theirs = writeEntries(world, "cursor", { mine: { command: "newer" } });
      await undo(world);
      const forget = ["client", "forget", "cursor", "--entry", "mine"];
      await world.fails("approval-needed", forget);
      assert.deepEqual([textIn(world, "cursor"), await backups()], [theirs, ["mine"]]);
      await world.json([...forget, "--yes"]);
      assert.equal((await askStore(world, "SELECT count(*) FROM secrets")).trim(), "0");
    },
  );

  for (const [title, leave] of [
    ["undone", () => undo(world)],
    ["disconnected", () => removeClient(world, "cursor")],
    ["removed with --restore-original", async () => (await remove("--restore-original")).clients],
  ]) {
    await t.test(`goes back with the key that has replaced its own when it is ${title}`, async () => {
      await adoptAfresh();
      const renewed = await changeKey();
      assert.match((await leave()).notes.join(), /changed a secret of `mine`/);
      const { token } = await reportThrough(world, entriesOf(world, "cursor").mine, { env: world.env });
      assert.equal(token, renewed);
    });
  }

  await t.test("keeps its saved files when it is removed with --restore-original", async () => {
    await adoptAfresh();
    writeFiles(join(world.state, "data/mine"), { "graph.txt": "a saved memory" });
    await remove("--restore-original");
    assert.equal(filesHolding(world.state, "a saved memory").length, 1);
  });

  await t.test("keeps no copy of its entry's value once that is made a secret", async () => {
    await adoptAfresh();
    await world.json(["config", "mine", "--make-secret", "DOOR"]);
    assert.equal((await world.report("mine")).env.DOOR, "open sesame");
    assert.deepEqual(filesHolding(world.state, "open sesame"), []);
    await adoptAfresh("--make-secret", "DOOR");
    assert.deepEqual(filesHolding(world.state, "open sesame"), []);
    await remove("--restore-original");
    assert.deepEqual(entriesOf(world, "cursor"), { mine: entry });
  });
});

test("no secret is written to a file that git has come to track", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const key = newKey();
  const entry = localServer(world, "mine", { env: { FIXTURE_TOKEN: key } });
  const project = join(world.home, "project");
  const file = join(project, ".mcp.json");
  const adoptAndTrack = async () => {
    rmSync(project, { recursive: true, force: true });
    writeProject(project, { ".mcp.json": { mcpServers: { mine: entry } } });
    await assertAdopts(world, ["mine"], ["--file", file]);
    await track(world, project, ".mcp.json");
  };
  const assertRefers = ({ notes }) => {
    assert.deepEqual(entriesOf(world, "claude-code", file).mine.env, {
      FIXTURE_TOKEN: variable("FIXTURE_TOKEN"),
    });
    assert.match(notes.join(), /Set FIXTURE_TOKEN in the environment/);
  };

  for (const command of [["eject"], ["adopt", "--undo"], ["client", "remove", "claude-code"]]) {
    await t.test(`by ${command.join(" ")}`, async () => {
      await adoptAndTrack();
      assertRefers(await world.json([...command, "--yes"]));
    });
  }

  await t.test("by ejecting the entry for all plugins, also before the first `git add`", async () => {
    rmSync(project, { recursive: true });
    await git(world, writeProject(project, { ".mcp.json": {} }), "init", "--quiet");
    await addClient(world, "claude-code", "--file", file);
    assertRefers(await world.json(["eject", "--yes"]));
  });

  await t.test("by a removal or from its backup, which waits until git lets go", async () => {
    await adoptAndTrack();
    await world.json(["remove", "mine", "--yes", "--restore-original"]);
    await world.fails("client-config", ["adopt", "--undo", "--yes"]);
    assert.ok(!textOfFile(file).includes(key));
    await git(world, project, "rm", "--cached", "--force", "--quiet", ".mcp.json");
    await undo(world);
    assert.deepEqual(entriesOf(world, "claude-code", file), { mine: entry });
  });
});

test("a server from a project's file that git neither tracks nor ignores", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const entry = localServer(world, "mine", { env: { FIXTURE_TOKEN: newKey() } });
  const project = join(world.home, "project");
  const file = join(project, ".cursor/mcp.json");
  const restore = ["remove", "mine", "--yes", "--restore-original"];
  const secretInFile = () => entriesOf(world, "cursor", file).mine.env.FIXTURE_TOKEN;
  const adoptAfresh = async () => {
    await world.run(["remove", "mine", "--yes", "--forget-original"]);
    rmSync(project, { recursive: true, force: true });
    writeProject(project, { ".cursor/mcp.json": { mcpServers: { mine: entry } } });
    await git(world, project, "init", "--quiet");
    await assertAdopts(world, ["mine"], ["--file", file]);
  };
  const replaceSecret = async () => {
    const renewed = newKey();
    await world.json(["config", "mine", "--secret", "FIXTURE_TOKEN"], { input: `${renewed}\n` });
    return renewed;
  };

  await t.test("is not removed while its new secret cannot be written back, and then gets it", async () => {
    await adoptAfresh();
    const renewed = await replaceSecret();
    await track(world, project, ".cursor/mcp.json");
    assert.match((await world.fails("client-config", restore)).message, /only copy of FIXTURE_TOKEN/);
    await git(world, project, "rm", "--cached", "--force", "--quiet", ".cursor/mcp.json");
    chmodSync(file, 0o444);
    assert.match((await world.fails("client-config", restore)).message, /read-only/);
    chmodSync(file, 0o644);
    assert.match((await world.json(restore)).clients.notes.join(), /Git does not ignore/);
    assert.equal(secretInFile(), renewed);
  });

  await t.test("is restored with a warning, if its secret is the same", async () => {
    await adoptAfresh();
    assert.match((await undo(world)).notes.join(), /Git does not ignore/);
    assert.equal(secretInFile(), entry.env.FIXTURE_TOKEN);
  });

  await t.test("is ejected to that file alone, and another client is told of the wider scope", async () => {
    await adoptAfresh();
    const renewed = await replaceSecret();
    for (const id of ["cursor", "zed"]) await addClient(world, id);
    const { notes } = await world.json(["eject", "--yes"]);
    assert.deepEqual(filesHolding(join(world.home, ".cursor"), renewed), []);
    assert.equal(secretInFile(), renewed);
    assert.match(notes.join(), /`mine` was adopted from a project.*which Zed uses everywhere/);
  });
});
