// A change lets the calls in flight finish, and never has two processes on one data folder.

import assert from "node:assert/strict";
import { test } from "node:test";
import { installPeer } from "../gateway/support/peer.mjs";
import { connect } from "../support/clients.mjs";
import { readFixture, writeFiles } from "../support/files.mjs";
import { fixturePlugin, traceFolder } from "../support/plugins.mjs";
import { serversWith } from "../support/processes.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { openControl } from "./support/control.mjs";
import { show } from "./support/releases.mjs";

test("a call in flight is answered by its own process", async (t) => {
  const world = createWorld(t);
  const peer = await installPeer(world, "peer", { manifest: { config: [{ name: "REGION" }] } });
  const client = await connect(world);
  const { call } = await openControl(world);
  const { digest } = await world.review((await show(world, "peer")).source);
  const changes = {
    "plugin.configure": { name: "peer", settings: { values: { REGION: ["south"] } }, approved: [] },
    "plugin.install": { digest, settings: {}, auto_start: null, accepts: ["untrusted"] },
    "plugin.allow": { name: "peer", permission: { read: world.folder("notes") } },
    "plugin.set_limits": { name: "peer", changes: { sharing: "per-client" } },
  };
  for (const [method, params] of Object.entries(changes)) {
    await t.test(`during ${method}`, async () => {
      const inFlight = client.callTool({ name: "peer__identify", arguments: { gate: method } });
      await peer.untilWaitingAt(method);
      const steps = [];
      const changing = call(method, params, (step) => steps.push(step)).finally(() => steps.push("done"));
      await until("it waits, or is done", () => steps.includes("waiting") || steps.includes("done"));
      peer.open(method);
      assert.notEqual((await inFlight).isError, true);
      await changing;
    });
  }
});

for (const sharing of ["shared", "per-client"]) {
  test(`the trial of new settings runs alone, for a ${sharing} plugin`, async (t) => {
    const world = createWorld(t);
    const { path, lines, permissions } = traceFolder(world);
    // With REGION set, a start says so and then waits for the file `go`.
    const prelude = `if (process.env.REGION) appendFileSync(${JSON.stringify(path("starts"))}, "start\\n");
      while (process.env.REGION && !existsSync(${JSON.stringify(path("go"))})) await new Promise((go) => setTimeout(go, 20));\n`;
    const files = { "server.mjs": prelude + readFixture("server.mjs") };
    await world.install(
      fixturePlugin(world, { files, permissions, config: [{ name: "REGION" }], server: { sharing } }),
    );
    const client = await connect(world);
    const region = async () =>
      JSON.parse(textOf(await client.callTool({ name: "fixture__report", arguments: {} }))).env.REGION;
    assert.equal(await region(), undefined);

    const changing = world.json(["config", "fixture", "--set", "REGION=south"]);
    await until("the trial has begun", () => lines("starts").length === 1);
    const during = region();
    const byHand = world.start(["start", "fixture"]);
    await world.untilState("fixture", "starting");
    assert.equal(serversWith(world.marker).length, 1);
    writeFiles(path("."), { go: "" });
    assert.equal(await during, "south");
    await Promise.all([changing, byHand.done]);
  });
}
