import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { test } from "node:test";
import { readFiles } from "../support/files.mjs";
import { fixtureFiles, zip } from "../support/plugins.mjs";
import { createPublisher } from "../support/signing.mjs";
import { until } from "../support/wait.mjs";
import { APPROVE, createWorld, textOf } from "../support/world.mjs";
import { found, statusOf } from "./support/queries.mjs";
import { createTeam, PLACES } from "./support/team.mjs";

const PACKAGE = "fixture-1.0.0.plugyard";
const SYNC = ["catalog", "sync", "team"];
const INSTALL = ["install", "team/fixture", ...APPROVE];

const versionsOnOffer = async (world) =>
  (await found(world, "team", "fixture")).map(({ version }) => version);
const installedVersion = async (world) => (await world.json(["show", "fixture"])).version;

for (const place of PLACES) {
  test(`a catalog ${place} is added, searched, installed from and updated from`, async (t) => {
    const world = createWorld(t);
    const team = await createTeam(world, place);
    const added = await world.json(team.addCommand);
    assert.deepEqual([added.name, added.location, added.plugin_count], ["team", team.location, 1]);
    await world.fails("name-taken", team.addCommand);

    const [entry] = await found(world, "team", "server for tes");
    assert.deepEqual([entry.source, entry.signature, entry.installed], ["team/fixture", "trusted", false]);
    assert.equal((await world.review("fixture")).signature, "trusted");
    await world.json(INSTALL);
    assert.equal((await found(world, "team", "fixture"))[0].installed, true);

    await team.publish("1.1.0");
    await team.publish("2.0.0-beta.1");
    await world.json(["update", "fixture", ...APPROVE]);
    assert.equal(await installedVersion(world), "1.1.0");

    await team.publish("1.2.0", { permissions: [{ network: "new.example.test" }] });
    const { text } = await world.fails("approval-needed", ["update", "fixture", ...APPROVE]);
    assert.match(text, /new\.example\.test/);
    assert.equal(await installedVersion(world), "1.1.0");

    await world.json(["catalog", "remove", "team"]);
    assert.deepEqual(await versionsOnOffer(world), []);
    assert.equal(textOf(await world.call("fixture", "echo", { message: "still here" })), "still here");
  });

  test(`a package ${place} with the wrong hash or size is refused before it is opened`, async (t) => {
    const world = createWorld(t);
    const team = await createTeam(world, place);
    await world.json(team.addCommand);
    const bytes = readFiles(team.folder)[PACKAGE];
    const refuses = async () => {
      assert.match((await world.fails("bad-signature", INSTALL)).message, /size and the hash/);
    };
    // The first would install, and opening the last two would give another error.
    const [another, noZip] = [zip(fixtureFiles(world)), Buffer.alloc(bytes.length, "x")];
    for (const content of [another, Buffer.concat([bytes, Buffer.from("x")]), bytes.subarray(0, 99), noZip]) {
      team.upload({ [PACKAGE]: content });
      await refuses();
    }

    team.upload({ [PACKAGE]: bytes });
    const { counter, plugins } = team.readIndex();
    await team.forge({ counter: counter + 1, plugins: [{ ...plugins[0], size: bytes.length + 1 }] });
    await world.json(SYNC);
    await refuses();
    assert.deepEqual(await world.installedNames(), []);
  });
}

test("a bad index is refused, and the last good one keeps working", async (t) => {
  const world = createWorld(t);
  const team = await createTeam(world, "on an HTTPS site");
  const older = readFiles(team.folder);
  const { counter } = await team.publish("1.1.0");
  const good = readFiles(team.folder);
  await world.json(team.addCommand);
  const [entry] = team.readIndex().plugins;
  const next = { counter: counter + 1, plugins: [{ ...entry, version: "9.0.0" }] };
  const tampered = JSON.stringify({ ...team.readIndex(), ...next });

  for (const [kind, spoil, code, reason] of [
    ["replayed", () => team.upload(older), "bad-index", /replayed/],
    ["tampered with", () => team.upload({ "index.json": tampered }), "bad-signature", /not signed/],
  ]) {
    await t.test(kind, async () => {
      team.upload(good);
      await spoil();
      assert.match((await world.fails(code, SYNC)).message, reason);
      assert.match((await statusOf(world, "team")).problem, reason);
      assert.deepEqual(await versionsOnOffer(world), ["1.1.0"]);
    });
  }

  await world.json(INSTALL);
  assert.equal(await installedVersion(world), "1.1.0");
  team.upload(older);
  await world.restartService();
  await world.fails("bad-index", SYNC);
  const [check] = await world.json(["update", "fixture", "--check"]);
  assert.match(check.problem ?? "", /replayed/, "a check that could not see the catalog must say so");
  team.upload(good);
  assert.equal((await world.json(SYNC))[0].problem, null);
});

test("an endless package or index is cut off", async (t) => {
  const world = createWorld(t);
  const { site, addCommand } = await createTeam(world, "on an HTTPS site");
  await world.json(addCommand);
  for (const [file, command] of [
    [/\.plugyard$/, INSTALL],
    [/index\.json$/, SYNC],
  ]) {
    site.hold(file);
    const refusal = world.fails(["bad-signature", "over-limit"], command);
    const { response } = await until("the download begins", () => site.held.shift());
    const chunk = Buffer.alloc(64 * 1024, " ");
    let sent = 0;
    new Readable({
      read() {
        sent += chunk.length;
        this.push(chunk);
      },
    }).pipe(response);
    await refusal;
    await until("the connection is closed", () => response.destroyed);
    assert.ok(sent < 64 * 1024 * 1024, `${sent} bytes were taken`);
  }
  assert.deepEqual(await versionsOnOffer(world), ["1.0.0"]);
});

test("a catalog is not added under the wrong key, over plain HTTP, or once it has expired", async (t) => {
  const world = createWorld(t);
  const team = await createTeam(world, "on an HTTPS site");
  const { key } = await createPublisher(world);
  await world.fails("bad-signature", ["catalog", "add", team.location, "--key", key]);
  const plain = team.location.replace("https:", "http:");
  assert.match((await world.fails("source-not-found", team.addCommand.with(2, plain))).text, /HTTPS/);
  await team.forge({ expires: "2020-01-01T00:00:00Z" });
  await world.fails("bad-index", team.addCommand);
  assert.equal(await statusOf(world, "team"), undefined);
});

test("`catalog index` gives each package's hash and size, an expiry and a rising counter", async (t) => {
  const world = createWorld(t);
  const team = await createTeam(world, "in a folder");
  const first = team.readIndex();
  const bytes = readFiles(team.folder)[PACKAGE];
  const [{ file, sha256, size }] = first.plugins;
  const hash = createHash("sha256").update(bytes).digest("hex");
  assert.deepEqual([file, sha256, size], [PACKAGE, hash, bytes.length]);

  await team.buildIndex("--valid-for", "2d");
  const second = team.readIndex();
  assert.ok(second.counter > first.counter);
  assert.equal(Math.round((Date.parse(first.expires) - Date.parse(second.expires)) / 86_400_000), 28);

  const command = ["catalog", "index", team.folder];
  for (const duration of ["soon", "0s"]) {
    await t.test(`--valid-for ${duration}`, () =>
      world.fails("usage", [...command, "--valid-for", duration]),
    );
  }
  const last = team.readIndex();
  for (const content of [bytes, "not a package"]) {
    team.upload({ "more/copy.plugyard": content });
    assert.match((await world.fails("invalid-package", command)).message, /copy\.plugyard/);
  }
  assert.deepEqual(team.readIndex(), last);
});
