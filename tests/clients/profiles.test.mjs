// A client's profile limits every entry of Plugyard's in that client.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { toolNames } from "../support/clients.mjs";
import { readFixture, writeFiles } from "../support/files.mjs";
import { createWorld } from "../support/world.mjs";
import { addClient, assertLeadsTo, launch, removeClient, statusOf } from "./support/entries.mjs";
import { entriesOf, rewrite, writeEntries } from "./support/formats.mjs";
import { writeProject } from "./support/projects.mjs";
import { assertAdopts, localServer } from "./support/servers.mjs";

test("a read-only profile for a client", async (t) => {
  const world = createWorld(t);
  const server = (name) => {
    const entry = localServer(world, name);
    const code = `${readFixture("server.mjs")}\ndetails.echo.annotations = { readOnlyHint: true };`;
    writeFiles(join(world.home, "code", name), { "build/server.mjs": code });
    return entry;
  };
  const [mine, later] = [server("mine"), server("later")];
  const project = writeProject(join(world.home, "project"), {
    ".cursor/mcp.json": { mcpServers: { local: server("local") } },
  });
  const inProject = () => entriesOf(world, "cursor", join(project, ".cursor/mcp.json")).local;
  const assertReadOnly = async (entry) => {
    const client = await launch(world, entry);
    assert.deepEqual(await toolNames(client), ["echo"]);
    const call = client.callTool({ name: "save_note", arguments: { note: "written" } });
    assert.equal((await call.catch(() => ({ isError: true }))).isError, true);
    await client.close();
  };
  writeEntries(world, "cursor", { mine });
  await assertAdopts(world, ["local", "mine"], [], { cwd: project });
  await world.json(["profile", "create", "careful", "--read-only", "--status-tool"]);

  await t.test("covers its adopted entries, also those in a project and those adopted later", async () => {
    await addClient(world, "cursor", "--profile", "careful");
    rewrite(world, "cursor", (_, servers) => Object.assign(servers, { later }));
    await assertAdopts(world, ["later"]);
    for (const entry of [entriesOf(world, "cursor").mine, entriesOf(world, "cursor").later, inProject()])
      await assertReadOnly(entry);
  });

  await t.test("is missed where an entry lacks it, as after 0.2.0, and a repair adds it", async () => {
    rewrite(world, "cursor", (_, servers) => servers.mine.args.splice(-2));
    const { entries } = await statusOf(world, "cursor");
    assert.match(entries.find(({ name }) => name === "mine").drift, /does not limit it/);
    await world.json(["doctor", "--repair", "--yes"]);
    await assertReadOnly(entriesOf(world, "cursor").mine);
  });

  await t.test("says which entry it leaves without tools", async () => {
    await world.json(["profile", "create", "few", "--plugin", "later"]);
    const { notes } = await addClient(world, "cursor", "--profile", "few", "--per-plugin");
    assert.match(notes.join(), /no tools of `mine`/);
    assert.deepEqual(await toolNames(await launch(world, entriesOf(world, "cursor").mine)), []);
  });

  await t.test("is lifted from all of them, and their originals still come back", async () => {
    await addClient(world, "cursor");
    assertLeadsTo(world, entriesOf(world, "cursor").mine, "mine");
    assertLeadsTo(world, inProject(), "local");
    await removeClient(world, "cursor");
    assert.deepEqual(entriesOf(world, "cursor"), { mine, later });
  });
});
