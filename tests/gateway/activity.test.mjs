// `activity` and `trace`.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { filesHolding } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { TOKEN_SETTING } from "../support/plugins.mjs";
import { until } from "../support/wait.mjs";
import { createWorld } from "../support/world.mjs";
import { installPeer } from "./support/peer.mjs";
import { connectRaw } from "./support/raw.mjs";

test("the activity log", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const secret = `secret-${randomUUID()}`;
  const peer = await installPeer(world, "peer", {
    manifest: { config: [TOKEN_SETTING] },
    flags: ["--secret", TOKEN_SETTING.name],
    input: secret,
    resourceTemplates: [{ name: "note", uriTemplate: "notes://{title}" }],
  });
  await installPeer(world, "other");
  const client = await connectRaw(world, { name: "Editor" });
  const activity = (...flags) => world.json(["activity", ...flags]);
  const newest = async (...flags) => (await activity(...flags)).toSorted((a, b) => b.id - a.id)[0];

  await t.test("has each call, with its client, outcome, duration and size", async () => {
    await client.text("peer__fill", { bytes: 5000 });
    await client.failure("peer__give", { result: { content: [], isError: true } });
    const id = client.begin("tools/call", { name: "peer__echo", arguments: { gate: "never" } });
    await peer.untilWaitingAt("never");
    client.cancel(id);
    await until("the plugin is told", () => peer.heard("notifications/cancelled").length > 0);
    await client.failure("peer__crash");
    await client.identify("other");

    const calls = await activity("peer", "--kind", "call");
    const outcomes = (entries) =>
      Object.fromEntries(entries.map(({ subject, outcome }) => [subject, outcome]));
    assert.deepEqual(outcomes(calls), { fill: "ok", give: "error", echo: "cancelled", crash: "unavailable" });
    const { client: name, method, bytes, duration_ms } = calls.find(({ subject }) => subject === "fill");
    assert.deepEqual(
      [name, method, Math.round(bytes / 1000), typeof duration_ms],
      ["Editor", "tools/call", 5, "number"],
    );
    const failed = outcomes(await activity("--failed"));
    assert.deepEqual([failed.fill, failed.give, failed.crash], [undefined, "error", "unavailable"]);
    assert.deepEqual(outcomes(await activity("--kind", "call", "-n", "1")), { identify: "ok" });
  });

  await t.test("has refusals and approvals", async () => {
    await world.json(["tools", "other", "--disable", "crash"]);
    await client.error("tools/call", { name: "other__crash" });
    const refusal = await newest("--kind", "refusal");
    assert.deepEqual([refusal.plugin, refusal.client], ["other", "Editor"]);
    assert.match(refusal.subject, /other__crash/);
    assert.match((await newest("other", "--kind", "approval")).subject, /Installed/);
    await world.json(["allow", "other", "network", "example.com"]);
    assert.match((await newest("other", "--kind", "approval")).subject, /example\.com/);
  });

  await t.test("holds no argument values by default", async () => {
    const value = randomUUID();
    await client.text("peer__echo", { message: value });
    await client.result("resources/read", { uri: `notes://${value}` });
    assert.deepEqual(new Set((await activity()).map((entry) => entry.arguments)), new Set([null]));
    assert.deepEqual(filesHolding(world.state, value), []);
  });

  await t.test("holds them on request with secrets masked, and deletes them afterwards", async () => {
    const value = randomUUID();
    await activity("--arguments", "on");
    await client.text("peer__echo", { message: value, nested: [{ key: `Bearer ${secret}` }] });
    assert.equal((await newest("--kind", "call")).arguments.message, value);
    assert.deepEqual(filesHolding(world.state, secret), []);

    await activity("--arguments", "off");
    assert.equal((await newest("--kind", "call")).arguments, null);
    assert.deepEqual(filesHolding(world.state, value), []);
  });

  await t.test("is followed by `trace`, for all plugins or one", async () => {
    const [all, one] = [world.start(["trace"]), world.start(["--json", "trace", "other"])];
    await until("both wait", async () => {
      await client.identify("other");
      return all.output.stdout !== "" && one.output.stdout !== "";
    });
    await client.text("peer__fill", { bytes: 50_000 });
    await client.text("other__echo", { message: "last" });
    await until("both have printed", () => [all, one].every(({ output }) => /echo.*\n$/.test(output.stdout)));
    const line = all.output.stdout.split("\n").find((printed) => printed.includes("fill"));
    for (const part of [/Editor/, /peer/, /\d m?s/, /50 kB/]) assert.match(line, part);
    assert.doesNotMatch(all.output.stdout, /crash/);
    assert.ok(
      one.output.stdout
        .trim()
        .split("\n")
        .every((printed) => JSON.parse(printed).plugin === "other"),
    );
    for (const { child } of [all, one]) child.kill();
  });

  await t.test("outlasts the service, with its retention, until it is cleared", async () => {
    await world.fails("usage", ["activity", "--keep-days", "0"]);
    await activity("--keep-days", "3");
    const calls = await activity("--kind", "call");
    await world.restartService();
    assert.deepEqual(await activity("--kind", "call"), calls);
    assert.deepEqual(await activity("--arguments", "off"), { keep_days: 3, record_arguments: false });
    await world.fails("approval-needed", ["activity", "--clear"]);
    await activity("--clear", "--yes");
    assert.deepEqual(await activity("--kind", "call"), []);
  });
});
