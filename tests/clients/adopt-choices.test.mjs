// Approving an adoption, narrowing it, and the servers that cannot be taken at once.

import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../oauth/support/accounts.mjs";
import { consent, recordBrowser, visit } from "../oauth/support/browser.mjs";
import { startGuarded } from "../oauth/support/guarded.mjs";
import { startProvider } from "../oauth/support/provider.mjs";
import { filesHolding } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { assertNothingInstalled } from "../support/leftovers.mjs";
import { fixturePlugin, variable } from "../support/plugins.mjs";
import { onTerminal } from "../support/terminal.mjs";
import { until } from "../support/wait.mjs";
import { APPROVE_UNTRUSTED, createWorld } from "../support/world.mjs";
import { KINDS, startEcho } from "../transports/support/remote.mjs";
import { assertLeadsTo, assertServes } from "./support/entries.mjs";
import { entriesOf, textIn, writeConfig, writeEntries } from "./support/formats.mjs";
import {
  adopt,
  assertAdopts,
  greedyServer,
  localServer,
  newKey,
  reportThrough,
  undo,
} from "./support/servers.mjs";

test("an adoption", async (t) => {
  const world = createWorld(t);
  await assertAdopts(world, []);
  const servers = { One_Server: localServer(world, "one"), two: localServer(world, "two") };
  const original = writeEntries(world, "cursor", servers);

  await t.test("needs the same flags as an install, and known names", async () => {
    await world.fails("approval-needed", ["adopt"]);
    assert.match((await world.fails("approval-needed", ["adopt", "--yes"])).hint, /--allow-untrusted/);
    const unconfined = ["adopt", ...APPROVE_UNTRUSTED, "--unconfined", "two"];
    assert.match((await world.fails("approval-needed", unconfined)).hint, /--full-access/);
    await world.fails("client-not-found", ["adopt", ...APPROVE_UNTRUSTED, "--client", "absent"]);
    await world.fails("plugin-not-found", ["adopt", ...APPROVE_UNTRUSTED, "--only", "absent"]);
    assert.equal(textIn(world, "cursor"), original);
    await assertNothingInstalled(world);
  });

  await t.test("by digest runs nothing that was changed after the review", async () => {
    const { digest } = await world.json(["adopt", "--dry-run"]);
    const changed = writeEntries(world, "cursor", {
      One_Server: localServer(world, "one", { args: ["--label=changed"] }),
      two: localServer(world, "two", { args: ["--label=changed"] }),
    });
    const { code, stdout } = await world.run(["adopt", "--approve", digest]);
    assert.deepEqual([code, textIn(world, "cursor")], [1, changed], stdout);
    await assertNothingInstalled(world);
  });

  await t.test("takes --only an entry by its name, and the rest by digest", async () => {
    writeConfig(world, "cursor", original);
    await assertAdopts(world, ["one-server"], ["--only", "One_Server"]);
    assert.deepEqual(entriesOf(world, "cursor").two, servers.two);
    const { digest } = await world.json(["adopt", "--dry-run"]);
    await world.json(["adopt", "--approve", digest]);
    assertLeadsTo(world, entriesOf(world, "cursor").two, "two");
  });

  await t.test("leaves an installed plugin of the same name alone", async () => {
    await world.install(fixturePlugin(world, { args: ["--label=installed"] }));
    writeEntries(world, "zed", { fixture: localServer(world, "other", { args: ["--label=adopted"] }) });
    await assertAdopts(world, ["fixture-zed"]);
    assert.equal((await world.report()).label, "installed");
    assert.equal((await reportThrough(world, entriesOf(world, "zed").fixture)).label, "adopted");
  });

  await t.test("goes on past a file that does not parse, and past a bad entry", async () => {
    const broken = writeConfig(world, "gemini", '{"mcpServers": {');
    writeEntries(world, "windsurf", { bad: 7, good: localServer(world, "good") });
    const { skipped } = await assertAdopts(world, ["good"]);
    assert.deepEqual(skipped.map(({ name }) => name).sort(), ["bad", "gemini"]);
    assert.deepEqual([textIn(world, "gemini"), entriesOf(world, "windsurf").bad], [broken, 7]);
  });
});

test("a server that fails its trial stays as it was", async (t) => {
  const world = createWorld(t);
  const keychain = await startKeychain(world);
  const key = newKey();
  const dying = { args: ["--print-secret", "--die-at-start"], env: { FIXTURE_TOKEN: key } };
  const original = writeEntries(world, "cursor", {
    dying: localServer(world, "dying", dying),
    greedy: greedyServer(world),
  });
  writeEntries(world, "zed", { sound: localServer(world, "sound") });

  const { outcomes, servers, printed } = await adopt(world);
  assert.deepEqual(outcomes, { dying: "failed", greedy: "failed", sound: "adopted" });
  assert.match(servers[0].error.message, /the fixture cannot start/);
  assert.deepEqual(
    servers.map(({ may_need_rights }) => may_need_rights),
    [false, true, false],
  );
  assert.deepEqual([textIn(world, "cursor"), await world.installedNames()], [original, ["sound"]]);
  assert.ok(!(printed + (await keychain.search())).includes(key));
  assert.deepEqual(filesHolding(world.state, key), []);

  const { stdout } = await world.run(["adopt", ...APPROVE_UNTRUSTED, "--only", "greedy"]);
  assert.match(stdout, /licence\.txt/);
  assert.match(stdout, /--unconfined greedy/);
  assert.doesNotMatch(
    (await world.run(["adopt", ...APPROVE_UNTRUSTED, "--only", "dying"])).stdout,
    /--unconfined/,
  );
  const [, offered] = stdout.match(/`plugyard adopt (.*--allow read=.*?)`/);
  await assertAdopts(world, ["greedy"], offered.split(" "));
  assert.equal((await world.json(["show", "greedy"])).mode, "confined");
  await assertServes(world, entriesOf(world, "cursor").greedy);
});

test("a server whose key is not in its entry waits for it", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const withToken = (name, FIXTURE_TOKEN) => localServer(world, name, { env: { FIXTURE_TOKEN } });
  const original = writeConfig(world, "vscode", {
    inputs: [{ id: "token", type: "promptString", password: true }],
    servers: {
      asked: withToken("asked", variable("input:token")),
      unset: withToken("unset", variable("env:UNSET_TOKEN")),
    },
  });
  const { outcomes, servers } = await adopt(world);
  assert.deepEqual([outcomes, textIn(world, "vscode")], [{ asked: "failed", unset: "failed" }, original]);
  for (const { name, error } of servers) {
    const [key, [, setting]] = [newKey(), error.hint.match(/`--secret (\S+)`/)];
    await assertAdopts(world, [name], ["--only", name, "--secret", setting], { input: `${key}\n` });
    assert.equal((await reportThrough(world, entriesOf(world, "vscode")[name])).token, key);
  }
});

test("with no keychain, no key is moved until there is a vault", async (t) => {
  const world = createWorld(t);
  const key = newKey();
  const original = writeEntries(world, "cursor", {
    keyed: localServer(world, "keyed", { env: { FIXTURE_TOKEN: key } }),
  });
  assert.match((await world.fails("no-keychain", ["adopt", ...APPROVE_UNTRUSTED])).hint, /vault/);
  assert.equal(textIn(world, "cursor"), original);
  await assertNothingInstalled(world);

  const passphrase = { input: "a long enough passphrase\n" };
  await world.json(["vault", "create"], passphrase);
  await assertAdopts(world, ["keyed"]);
  assert.deepEqual(filesHolding(world.root, key), []);
  await world.restartService();
  await world.fails("vault-locked", ["adopt", "--undo", "--yes"]);
  await world.json(["unlock"], passphrase);
  await undo(world);
  assert.equal(textIn(world, "cursor"), original);
});

test("remote servers", async (t) => {
  const world = createWorld(t);
  const opened = recordBrowser(world);
  await startKeychain(world);
  const provider = await startProvider(world);

  await t.test("behind mcp-remote are reached directly, with their header", async () => {
    const [remote, key] = [await startEcho(world, KINDS.legacy), newKey()];
    const args = ["-y", "mcp-remote", remote.url, "--header", `Authorization:${variable("AUTH")}`];
    writeEntries(world, "claude-desktop", {
      bridged: { command: "npx", args, env: { AUTH: `Bearer ${key}` } },
    });
    await assertAdopts(world, ["bridged"]);
    assert.equal((await world.json(["show", "bridged"])).mode, "remote");
    await assertServes(world, entriesOf(world, "claude-desktop").bridged);
    assert.equal(remote.received("tools/call")[0].headers.authorization, `Bearer ${key}`);
    assert.deepEqual(filesHolding(world.root, key), []);
  });

  await t.test("are rewired only after their sign-in", async () => {
    const server = await startGuarded(world, provider);
    const original = writeEntries(world, "cursor", { notes: { url: server.url } });
    const { stdout } = await world.run(["adopt", ...APPROVE_UNTRUSTED]);
    assert.match(stdout, /plugyard login notes/);
    assert.deepEqual((await adopt(world)).outcomes, { notes: "needs-sign-in" });
    assert.equal(textIn(world, "cursor"), original);

    await signIn(world, "notes");
    await assertAdopts(world, ["notes"]);
    await assertServes(world, entriesOf(world, "cursor").notes);
    assert.equal(server.callers.length, 1);
  });

  await t.test("are signed in to on the way, on a terminal", async () => {
    const server = await startGuarded(world, provider);
    writeEntries(world, "zed", { mail: { url: server.url } });
    const answers = [
      [/y\/N/, "y\n"],
      [/Sign in now/, "y\n"],
      [/Open your browser/, "y\n"],
    ];
    const browse = async () => {
      const [url] = await until("the browser opens", () => opened()[0]);
      await visit(await consent(url));
    };
    const [{ code, stdout }] = await Promise.all([onTerminal(world, ["adopt"], answers), browse()]);
    assert.equal(code, 0, stdout);
    await assertServes(world, entriesOf(world, "zed").mail);
  });

  await t.test("that are down stay as they were", async () => {
    const remote = await startEcho(world, KINDS.legacy);
    await remote.stop();
    const original = writeEntries(world, "windsurf", { down: { serverUrl: remote.url } });
    assert.deepEqual((await adopt(world)).outcomes, { down: "failed" });
    assert.equal(textIn(world, "windsurf"), original);
    assert.ok(!(await world.installedNames()).includes("down"));
  });
});

test("on a terminal, Enter alone declines, and a refused trial offers what was refused, or full access", async (t) => {
  const world = createWorld(t);
  const original = writeEntries(world, "cursor", { greedy: greedyServer(world) });
  const approve = [/Cursor.*y\/N/s, "y\n"];
  const allow = (answer) => [/licence\.txt.*try again\?/s, answer];
  for (const answers of [[[/y\/N/, "\n"]], [approve, allow("\n"), [/access that it has today\?/, "\n"]]]) {
    assert.equal((await onTerminal(world, ["adopt"], answers)).code, 1);
    assert.equal(textIn(world, "cursor"), original);
    await assertNothingInstalled(world);
  }
  const choices = { confined: [allow("y\n")], host: [allow("\n"), [/it has today\?/, "y\n"]] };
  for (const [mode, answers] of Object.entries(choices)) {
    const { code, stdout } = await onTerminal(world, ["adopt"], [approve, ...answers]);
    assert.deepEqual([code, (await world.json(["show", "greedy"])).mode], [0, mode], stdout);
    await assertServes(world, entriesOf(world, "cursor").greedy);
    await undo(world);
    await world.json(["remove", "greedy", "--yes"]);
  }
});
