// What the service must survive.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { createConnection, createServer } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { cliBinary } from "../../scripts/lib/paths.mjs";
import { connect } from "../support/clients.mjs";
import { writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { untilNoProcess } from "../support/leftovers.mjs";
import { fixturePlugin, TOKEN_SETTING } from "../support/plugins.mjs";
import { isAlive, processesWith, signal } from "../support/processes.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { until } from "../support/wait.mjs";
import { createWorld, FULL_ACCESS, textOf } from "../support/world.mjs";

const socketOf = (world) => join(world.state, "run/service.sock");
const servicesOf = (world) =>
  processesWith(world.state).filter(({ argv }) => argv.join(" ").includes("service run"));

/** Greets the real service as a front end of `version`, and returns its welcome. */
async function greet(world, version, kind) {
  const socket = createConnection(socketOf(world));
  world.defer(() => socket.destroy());
  socket.write(`${JSON.stringify({ version, role: { kind }, futureKey: true })}\n`);
  const [line] = await once(createInterface({ input: socket }), "line");
  return JSON.parse(line);
}

/** Stands in for a service of another version, and returns the roles that it was greeted with. */
async function pretendService(world, welcome) {
  const roles = [];
  const server = createServer(async (socket) => {
    socket.on("error", () => {});
    const [line] = await once(createInterface({ input: socket }), "line");
    roles.push(JSON.parse(line).role.kind);
    if (roles.at(-1) === "stop") server.close();
    socket.end(`${JSON.stringify({ pid: process.pid, ...welcome })}\n`);
  });
  mkdirSync(dirname(socketOf(world)), { recursive: true, mode: 0o700 });
  await once(server.listen(socketOf(world)), "listening");
  world.defer(() => server.close());
  return roles;
}

test("status never starts the service, and start and stop can be repeated", async (t) => {
  const world = createWorld(t);
  assert.equal((await world.json(["service", "status"])).running, false);
  const started = await world.json(["service", "start"]);
  assert.deepEqual([started.running, started.home], [true, world.state]);
  assert.equal((await world.json(["service", "start"])).pid, started.pid);
  assert.equal((await world.json(["service", "stop"])).running, false);
  assert.equal((await world.json(["service", "stop"])).running, false);
  await until("the process is gone", () => !isAlive(started.pid));
});

test("the socket and the state are the owner's alone", async (t) => {
  const world = createWorld(t);
  await world.json(["service", "start"]);
  for (const path of [world.state, dirname(socketOf(world)), socketOf(world)]) {
    assert.equal(statSync(path).mode & 0o077, 0, path);
  }
});

test("ten clients at once get one service and one plugin process", async (t) => {
  const world = createWorld(t);
  await world.install(fixturePlugin(world));
  await world.json(["service", "stop"]);
  const instances = await Promise.all(
    Array.from({ length: 10 }, async () => {
      const client = await connect(world);
      return JSON.parse(textOf(await client.callTool({ name: "fixture__report" }))).instance;
    }),
  );
  assert.equal(new Set(instances).size, 1);
  await until("one service is left", () => servicesOf(world).length === 1);
});

test("a client with no environment finds the same state and keychain", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const source = fixturePlugin(world, { config: [TOKEN_SETTING] });
  await world.install(source, ["--secret", TOKEN_SETTING.name], { input: "stressed\n" });
  await world.json(["service", "stop"]);
  // HOME stays, or the service would read the real user's profile.
  const client = await connect(world, { env: { HOME: world.home } });
  const report = JSON.parse(textOf(await client.callTool({ name: "fixture__report" })));
  assert.equal(report.reversedToken, "desserts");
});

test("the default home is the same with and without the XDG variables", async (t) => {
  const world = createWorld(t, { env: { PLUGYARD_HOME: "" } });
  const { pid, home } = await world.json(["service", "start"], {
    env: { XDG_DATA_HOME: world.folder("xdg") },
  });
  assert.equal(home, join(world.home, ".local/share/plugyard"));
  const bare = await stdoutOf(cliBinary, ["--json", "service", "status"], { env: { HOME: world.home } });
  assert.equal(JSON.parse(bare).pid, pid);
});

test("a program on the login shell's PATH alone is found", async (t) => {
  const world = createWorld(t);
  const managed = world.folder("home/.version-manager/bin");
  symlinkSync(process.execPath, join(managed, "managed-node"));
  // Profiles print things, too.
  appendFileSync(join(world.home, ".profile"), `echo Welcome back\nexport PATH="${managed}:$PATH"\n`);
  await world.install(fixturePlugin(world, { server: { command: "managed-node" } }));
  assert.equal(textOf(await world.call("fixture", "echo", { message: "hi" })), "hi");
});

test("a login shell that hangs does not hang the service", async (t) => {
  const world = createWorld(t);
  appendFileSync(
    join(world.home, ".profile"),
    `exec node -e 'setInterval(() => {}, 1000)' ${world.marker}\n`,
  );
  assert.equal((await world.install(fixturePlugin(world))).state, "ready");
  await world.json(["service", "stop"]);
  await untilNoProcess(world);
});

test("the service outlives the process group of the client that started it", async (t) => {
  const world = createWorld(t);
  await world.install(fixturePlugin(world), ["--auto-start"]);
  await world.json(["service", "stop"]);
  const { child, done } = world.start(["connect"], { input: null, detached: true });
  child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  const pid = await until("the service runs", () => world.servicePid());
  const { instance } = await world.report();
  signal(-child.pid, "SIGKILL");
  // This also shows that the service holds none of the client's pipes.
  await done;
  assert.deepEqual([await world.servicePid(), (await world.report()).instance], [pid, instance]);
});

test("a stale socket and lock are cleaned up", async (t) => {
  const world = createWorld(t);
  await world.install(fixturePlugin(world));
  await world.killService();
  assert.ok(existsSync(socketOf(world)));
  assert.equal((await world.json(["service", "status"])).running, false);
  assert.deepEqual(await world.installedNames(), ["fixture"]);
});

test("a state path too long for a socket works", async (t) => {
  const world = createWorld(t, { state: join("long ".repeat(30), "folder".repeat(20)) });
  await world.install(fixturePlugin(world));
  const result = await (await connect(world)).callTool({
    name: "fixture__echo",
    arguments: { message: "hi" },
  });
  assert.equal(textOf(result), "hi");
});

test("a home that cannot be used, or a damaged database, is named and left as it is", async (t) => {
  const world = createWorld(t);
  assert.match(
    (await world.fails("io", ["--home", join(world.home, ".profile"), "list"])).message,
    /\.profile/,
  );
  const rubbish = "not a database ".repeat(1000);
  writeFiles(world.state, { "plugyard.db": rubbish });
  assert.match((await world.fails("store", ["list"])).text, /plugyard\.db/);
  assert.equal(readFileSync(join(world.state, "plugyard.db"), "utf8"), rubbish);
});

test("an older service is asked to stop, and is replaced", async (t) => {
  const world = createWorld(t);
  const roles = await pretendService(world, { version: "0.0.1" });
  assert.deepEqual(await world.installedNames(), []);
  assert.equal(roles.at(-1), "stop");
  assert.notEqual((await world.json(["service", "status"])).version, "0.0.1");
});

test("a newer service's refusal is shown, and it is left running", async (t) => {
  const world = createWorld(t);
  const refusal = { code: "version-mismatch", message: "The service is newer.", hint: "Update." };
  const roles = await pretendService(world, { version: "999.0.0", refusal, futureKey: true });
  assert.equal((await world.fails("version-mismatch", ["list"])).message, refusal.message);
  assert.ok(!roles.includes("stop"));
});

test("an older front end is refused clearly, and a newer one can take over", async (t) => {
  const world = createWorld(t);
  const { pid } = await world.json(["service", "start"]);
  assert.equal((await greet(world, "0.0.1", "control")).refusal.code, "version-mismatch");
  assert.ok((await greet(world, "999.0.0", "future-role")).refusal);
  assert.equal((await greet(world, "999.0.0", "stop")).pid, pid);
  await until("the service is gone", () => !isAlive(pid));
});

test("rubbish and silence on the socket harm no one else", async (t) => {
  const world = createWorld(t);
  const { pid } = await world.json(["service", "start"]);
  for (const sent of ["", "{", "\0\0 rubbish\n", "{}\n"]) {
    const socket = createConnection(socketOf(world)).on("error", () => {});
    world.defer(() => socket.destroy());
    await new Promise((resolve) => socket.write(sent, resolve));
  }
  assert.deepEqual([await world.installedNames(), await world.servicePid()], [[], pid]);
});

test("an unused service exits, unless a client or an auto_start plugin holds it", async (t) => {
  const [withClient, withPlugin, unused] = [0, 1, 2].map(() => createWorld(t));
  await withPlugin.install(fixturePlugin(withPlugin), ["--auto-start"]);
  await withPlugin.json(["service", "stop"]);
  withClient.env.PLUGYARD_SERVICE_IDLE = "1s";
  withPlugin.env.PLUGYARD_SERVICE_IDLE = "1s";
  const client = await connect(withClient);
  await withPlugin.json(["service", "start"]);
  const held = [await withClient.servicePid(), await withPlugin.servicePid()];

  // This one starts later and waits longer, so the others have had their chance once it is gone.
  const { pid } = await unused.json(["service", "start"], { env: { PLUGYARD_SERVICE_IDLE: "3s" } });
  await until("the unused service exits", () => !isAlive(pid));
  assert.deepEqual(held.map(isAlive), [true, true]);

  await client.close();
  await withPlugin.json(["auto-start", "fixture", "off"]);
  await until("the others exit", () => !held.some(isAlive));
  await untilNoProcess(withPlugin);
});

function untilChildRuns(world) {
  return until("the child runs", () =>
    processesWith(world.marker).some(({ argv }) => argv.includes("child")),
  );
}

const endings = {
  "`service stop`": (world) => world.json(["service", "stop"]),
  SIGTERM: async (world) => signal(await world.servicePid(), "SIGTERM"),
  "kill -9": (world) => world.killService(),
};

for (const [name, end] of Object.entries(endings)) {
  test(`after ${name} no plugin process is left, however stubborn`, async (t) => {
    const world = createWorld(t);
    await world.install(fixturePlugin(world, { args: ["--stubborn"] }));
    await world.call("fixture", "spawn_child");
    await untilChildRuns(world);
    await end(world);
    await untilNoProcess(world);
    assert.equal(textOf(await world.call("fixture", "echo", { message: "back" })), "back");
  });

  for (const mode of ["confined", "host"])
    test(`after ${name} not even a ${mode} child that left its process group is left`, async (t) => {
      const world = createWorld(t);
      await world.install(fixturePlugin(world, { server: { mode } }), mode === "host" ? FULL_ACCESS : []);
      await world.call("fixture", "spawn_child", { detached: true });
      await untilChildRuns(world);
      await end(world);
      await untilNoProcess(world);
    });
}
