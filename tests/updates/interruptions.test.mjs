// Whatever happens during an update, one whole version works afterwards.

import assert from "node:assert/strict";
import { test } from "node:test";
import { installPeer } from "../gateway/support/peer.mjs";
import { connect } from "../support/clients.mjs";
import { readFiles, readFixture, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { untilNoProcess } from "../support/leftovers.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { newFolder, packageManifest, TOKEN_SETTING } from "../support/plugins.mjs";
import { isAlive, serversWith, signal } from "../support/processes.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { openControl } from "./support/control.mjs";
import {
  assertRuns,
  installFirst,
  noteOf,
  show,
  tokenOf,
  update,
  versionsOnDisk,
} from "./support/releases.mjs";

const STEPS = [
  "reading",
  "resolving",
  "verifying",
  "saving-secrets",
  "downloading",
  "trial-start",
  "waiting",
  "finishing",
];

test("kill -9 of the service", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const registry = await startNpmRegistry(world);
  const release = (version) => {
    registry.publish({ version });
    const args = [`--label=${version}`];
    return packageManifest(world, "npx", {
      spec: `fixture-server@${version}`,
      version,
      args,
      config: [TOKEN_SETTING],
    });
  };
  const secret = ["--secret", TOKEN_SETTING.name];
  await world.install(release("1.0.0"), secret, { input: "token of 1.0.0\n" });
  await world.call("fixture", "save_note", { note: "kept" });
  const from = release("2.0.0");

  async function killAt(fatal) {
    const { pid, call } = await openControl(world);
    const seen = [];
    const onStep = (step) => seen.push(step) && step === fatal && signal(pid, "SIGKILL");
    const review = await call("update.review", { name: "fixture", from }, onStep);
    if (!seen.includes(fatal)) {
      const settings = { secrets: { [TOKEN_SETTING.name]: "token of 2.0.0" } };
      await call(
        "update.apply",
        { digest: review.digest, settings, accepts: ["changes", "untrusted"] },
        onStep,
      );
    }
    assert.ok(seen.includes(fatal), `the steps were ${seen}`);
    await until("the service is gone", () => !isAlive(pid));
    await untilNoProcess(world);
  }

  async function assertWhole() {
    const { version } = await show(world);
    await assertRuns(world, version);
    assert.deepEqual([await tokenOf(world), await noteOf(world)], [`token of ${version}`, "kept"]);
    const kept = version === "1.0.0" ? "1.0.0" : "1.0.0,1.0.0.data,2.0.0";
    await until(`only ${kept} is on disk`, () => `${versionsOnDisk(world)}` === kept);
    const tokens = async () => `${(await keychain.search()).match(/token of .*/g)}`;
    await until("only its own token is stored", async () => (await tokens()) === `token of ${version}`);
    await world.json(["verify", "fixture"]);
    return version;
  }

  for (const step of STEPS) {
    await t.test(`at the step ${step} leaves one whole version`, async () => {
      await killAt(step);
      if ((await assertWhole()) === "1.0.0") return;
      await world.json(["rollback", "fixture", "--yes"]);
      await world.json(["config", "fixture", ...secret], { input: "token of 1.0.0\n" });
    });
  }

  await t.test("right after the update that then succeeds loses nothing", async () => {
    const flags = ["--from", from, "--accept-changes", "--allow-untrusted", ...secret];
    await update(world, flags, { input: "token of 2.0.0\n" });
    await world.killService();
    assert.equal(await assertWhole(), "2.0.0");
  });
});

test("the trial", async (t) => {
  const world = createWorld(t);
  const { publish } = await installFirst(world);
  await world.call("fixture", "save_note", { note: "kept" });
  const { instance } = await world.report();
  const spoiling = `console.error("found " + readFileSync(notePath())); writeFileSync(notePath(), "spoiled");`;
  const files = { "server.mjs": readFixture("server.mjs").replace('trace("start");', spoiling) };
  const assertUntouched = async () => {
    await until("the new version is gone", () => `${versionsOnDisk(world)}` === "1.0.0");
    await until("its process is gone", () => serversWith(world.marker).length === 1);
    assert.deepEqual([(await world.report()).instance, await noteOf(world)], [instance, "kept"]);
  };

  await t.test("runs on a copy of the data, and its failure leaves the old process running", async () => {
    await publish("2.0.0", { files, args: ["--die-at-start"] });
    const error = await world.fails("start-failed", ["update", "fixture", "--yes"]);
    assert.match(error.message, /found kept/);
    await assertUntouched();
  });

  await t.test("keeps no call waiting while it hangs, and ends with Ctrl-C", async () => {
    await publish("2.0.0", { files, args: ["--hang-at-start"], server: { startup_timeout: "never" } });
    const { child, done } = world.start(["update", "fixture", "--yes"]);
    await until("the trial has begun", () => serversWith(world.marker).length === 2);
    await assertRuns(world, "1.0.0");
    child.kill("SIGINT");
    assert.notEqual((await done).code, 0);
    await assertUntouched();
  });
});

test("a call in flight finishes on the old version, and a new one is answered by the new", async (t) => {
  const world = createWorld(t);
  const peer = await installPeer(world, "peer");
  const files = readFiles((await show(world, "peer")).source);
  const manifest = `${files["plugin.yaml"]}`.replace('"1.0.0"', '"2.0.0"');
  const from = writeFiles(newFolder(world), { ...files, "plugin.yaml": manifest });
  const client = await connect(world);
  const identify = async (given) =>
    JSON.parse(textOf(await client.callTool({ name: "peer__identify", arguments: given }))).cwd;
  const inFlight = identify({ gate: "open" });
  await peer.untilWaitingAt("open");

  const { call } = await openControl(world);
  const steps = [];
  const onStep = (step) => steps.push(step);
  const { digest } = await call("update.review", { name: "peer", from }, onStep);
  const updating = call("update.apply", { digest, accepts: ["untrusted"] }, onStep);
  await until("the update waits", () => steps.includes("waiting"));
  assert.equal((await show(world, "peer")).version, "1.0.0");
  const later = identify({});
  peer.open("open");

  assert.match(await inFlight, /\/1\.0\.0-/);
  assert.match(await later, /\/2\.0\.0-/);
  assert.equal((await updating).switched, true);
  await peer.untilProcesses(1);
});
