// Settings and secrets follow a manifest's `migrations`, and come back with a rollback.

import assert from "node:assert/strict";
import { test } from "node:test";
import { filesHolding } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { TOKEN_SETTING } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { ACCEPT, assertRuns, installFirst, show, tokenOf, update } from "./support/releases.mjs";

const secret = (name) => ({ name, secret: true });

async function namesWithValues(world) {
  return (await show(world)).config.filter((setting) => setting.is_set).map(({ name }) => name);
}

test("migrations", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const config = [secret("OLD_TOKEN"), secret("SPARE"), { name: "ZONE" }, { name: "UNIT" }];
  const flags = ["--set", "ZONE=south", "--set", "UNIT=feet", "--secret", "OLD_TOKEN", "--secret", "SPARE"];
  const { publish } = await installFirst(world, { config }, flags, { input: "open sesame\nspare key\n" });
  const renamed = {
    config: [TOKEN_SETTING, secret("SPARE"), { name: "REGION" }, { name: "UNIT" }],
    migrations: [
      { before: "1.0.0", drop: ["ZONE"] },
      { before: "2.0.0", rename: { OLD_TOKEN: "TOKEN", ZONE: "REGION" }, drop: ["UNIT", "SPARE"] },
      { before: "3.0.0", rename: { TOKEN: TOKEN_SETTING.name } },
    ],
  };

  await t.test("rename and drop, through each version that was skipped", async () => {
    await publish("3.0.0", renamed);
    await update(world, ACCEPT);
    assert.deepEqual(await namesWithValues(world), [TOKEN_SETTING.name, "REGION"]);
    const { env } = await world.report();
    assert.deepEqual([env.REGION, await tokenOf(world)], ["south", "open sesame"]);
    for (const name of ["ZONE", "UNIT", "SPARE", "OLD_TOKEN"]) assert.equal(env[name], undefined, name);
  });

  await t.test("are undone by a rollback, also for a secret that is still declared", async () => {
    await world.restartService();
    await world.json(["rollback", "fixture", "--yes"]);
    assert.deepEqual(await namesWithValues(world), ["OLD_TOKEN", "SPARE", "ZONE", "UNIT"]);
    assert.match(await keychain.search(), /spare key/);
  });

  await t.test("never turn a secret into a plain value", async () => {
    const migrations = [{ before: "2.0.0", rename: { OLD_TOKEN: "PLAIN" } }];
    await publish("2.0.0", { config: [{ name: "PLAIN" }, { name: "SPARE" }], migrations });
    await update(world, ACCEPT);
    assert.doesNotMatch(JSON.stringify(await show(world)), /open sesame|spare key/);
    assert.deepEqual(filesHolding(world.state, "open sesame"), []);
    await world.json(["rollback", "fixture", ...ACCEPT]);
  });

  await t.test("need only --yes, and a dropped secret goes with the version that had it", async () => {
    const without = { ...renamed, config: renamed.config.filter(({ name }) => name !== "SPARE") };
    await publish("3.0.0", without);
    await update(world);
    assert.match(await keychain.search(), /spare key/);
    await publish("3.1.0", without);
    await update(world);
    assert.doesNotMatch(await keychain.search(), /spare key/);
    assert.equal(await tokenOf(world), "open sesame");
  });

  await t.test("leave no secret once the plugin is removed", async () => {
    await publish("4.0.0", { config: [] });
    await update(world);
    await world.json(["remove", "fixture", "--yes"]);
    assert.equal(await keychain.search(), "");
  });
});

test("a new required setting stops the update until it is given", async (t) => {
  const world = createWorld(t);
  const { publish } = await installFirst(world);
  await publish("2.0.0", { config: [{ name: "REGION", required: true }] });
  assert.match((await world.fails("needs-setup", ["update", "fixture", "--yes"])).hint, /--set REGION=/);
  await assertRuns(world, "1.0.0");
  await update(world, ["--yes", "--set", "REGION=south"]);
  assert.equal((await world.report()).env.REGION, "south");
});
