// No call that begins after a granted path was moved reaches the old one.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbe } from "./support/probe.mjs";
import { IN_PROJECT, session } from "./support/sessions.mjs";

test("while a plugin runs", async (t) => {
  const world = createWorld(t);
  const home = (name) => join(world.home, name);
  const write = (files) => writeFiles(world.home, files);
  const textOf = (name) => readFileSync(home(name), "utf8");
  const moveAside = (name) => renameSync(home(name), home(`${name}.bak`));
  write({ "Work/w": "old", "shelf/books/r": "old", "notes.txt": "old", "app/a": "old" });
  const granted = [{ write: "~/Work" }, { read: "~/shelf/books" }, { read: "~/notes.txt" }];
  await installProbe(world, { ...IN_PROJECT, permissions: [...IN_PROJECT.permissions, ...granted] });
  const probe = await session(world, home("app"));
  const read = (name) => probe.can("read", { path: home(name) });
  const { instance } = await probe.can("self");

  await t.test("a move that is undone, or a file that is replaced, needs no new process", async () => {
    moveAside("Work");
    renameSync(home("Work.bak"), home("Work"));
    moveAside("notes.txt");
    write({ "notes.txt": "new" });
    assert.equal(await read("notes.txt"), "new");
    assert.equal((await probe.can("self")).instance, instance);
  });

  await t.test("a write goes to the folder that has the granted name now", async () => {
    moveAside("Work");
    write({ "Work/other": "" });
    await probe.can("write", { path: home("Work/w"), text: "new" });
    assert.deepEqual([textOf("Work.bak/w"), textOf("Work/w")], ["old", "new"]);
  });

  await t.test("so does a read, after a folder above was moved, or the folder was deleted", async () => {
    moveAside("shelf");
    write({ "shelf/books/r": "new" });
    assert.equal(await read("shelf/books/r"), "new");
    rmSync(home("shelf/books"), { recursive: true });
    write({ "shelf/books/r": "newer" });
    assert.equal(await read("shelf/books/r"), "newer");
  });

  await t.test("a folder that is only moved is said to be gone, and the user is asked", async () => {
    renameSync(home("Work"), home("Work.2"));
    assert.match(await probe.cannot("write", { path: home("Work/w"), text: "lost" }), /moved or deleted/);
    assert.equal(textOf("Work.2/w"), "new");
    const asked = (await world.json(["blocked"])).map(({ target, gone }) => [target, gone]);
    assert.deepEqual(asked, [[home("Work"), true]]);
  });

  await t.test("a project that is moved is gone too, and is not made again", async () => {
    moveAside("app");
    assert.match(await probe.cannot("write", { path: "b" }), /moved or deleted/);
    assert.deepEqual([readdirSync(home("app.bak")), existsSync(home("app"))], [["a"], false]);
  });
});
