// A wide grant does not open the credential stores in it.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../support/files.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbe, probePlugin } from "./support/probe.mjs";

test("with the home folder and ~/.config granted", async (t) => {
  const world = createWorld(t);
  const home = (name) => join(world.home, name);
  const stores = [".ssh/id", ".aws/credentials", ".git-credentials", ".netrc", ".config/gh/hosts.yml"];
  // Clients keep the secrets of their own servers in these.
  stores.push(".claude.json", ".config/Claude/claude_desktop_config.json");
  writeFiles(world.home, { ...Object.fromEntries(stores.map((name) => [name, "private"])), todo: "open" });
  const manifest = { permissions: [{ read: "~" }, { write: "~/.config" }] };
  const probe = await installProbe(world, manifest);
  const { instance } = await probe.can("self");
  const isRefused = async (name) => {
    const text = await probe.cannot("read", { path: home(name) });
    assert.ok(text.includes(`from reading ${home(name)}. The user can allow that`), text);
  };

  await t.test("the review says that they stay hidden", async () => {
    assert.match((await world.run(["review", probePlugin(world, manifest)])).stdout, /stay\s+hidden/);
  });

  await t.test("the listing is whole and asks nothing, and each read is an explained refusal", async () => {
    assert.deepEqual(await probe.can("list", { path: world.home }), readdirSync(world.home));
    await probe.can("run", { argv: ["ls", "-alL", world.home] });
    assert.equal(await probe.can("read", { path: home("todo") }), "open");
    assert.deepEqual(await world.json(["blocked"]), []);
    for (const name of stores) await isRefused(name);
  });

  await t.test("no write seems to succeed, and no store can be moved or made", async () => {
    for (const name of [".config/gh/hosts.yml", ".config/gh/new", ".config/gcloud/key", ".netrc"]) {
      await probe.cannot("write", { path: home(name) }, /from changing .* The user can allow that/);
    }
    await probe.cannot("rename", { path: home(".config/gh"), to: home(".config/other") });
    assert.equal(readFileSync(home(".config/gh/hosts.yml"), "utf8"), "private");
    assert.ok(!existsSync(home(".config/gcloud")));
  });

  await t.test("a store that the user makes or replaces is hidden too, and the plugin goes on", async () => {
    writeFiles(world.home, { ".kube/config": "private", ".cargo/credentials.toml": "private" });
    writeFileSync(home("saving"), "private");
    renameSync(home("saving"), home(".git-credentials"));
    for (const name of [".kube/config", ".cargo/credentials.toml", ".git-credentials"]) await isRefused(name);
    assert.equal((await probe.can("self")).instance, instance);
  });

  await t.test("one decision opens what was asked for, and no more", async () => {
    await world.json(["blocked", "probe", "--always", home(".aws/credentials")]);
    assert.equal(await probe.can("read", { path: home(".aws/credentials") }), "private");
    await world.json(["blocked", "probe", "--always", home(".config/gh")]);
    await probe.can("write", { path: home(".config/gh/new"), text: "saved" });
    assert.equal(readFileSync(home(".config/gh/new"), "utf8"), "saved");
    await isRefused(".ssh/id");
  });
});
