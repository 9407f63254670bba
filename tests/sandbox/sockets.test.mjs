// A confined plugin reaches no Unix socket of another program, wherever it lies.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { startKeychain } from "../support/keychain.mjs";
import { stdoutOf } from "../support/programs.mjs";
import { createWorld } from "../support/world.mjs";
import { installProbes } from "./support/probe.mjs";
import { startEcho } from "./support/servers.mjs";
import { serviceSocket } from "./support/service.mjs";
import { landlockVersion } from "./support/weaker-systems.mjs";

const KERNEL_GUARDS_SOCKETS = landlockVersion() >= 9;
const STAND_INS = ["runtime/agent", "tmp/ssh/agent", "home/.docker/run/docker.sock", "work/docker.sock"];
const GRANTS = {
  "with no permissions": () => [],
  "inside a folder that it may read": (world) => [{ read: world.root }],
  "inside a folder that it may change": (world) => [{ write: world.root }],
};

for (const [where, permissions] of Object.entries(GRANTS)) {
  test(where, async (t) => {
    const world = createWorld(t);
    await startKeychain(world);
    const paths = STAND_INS.map((name) => join(world.root, name));
    for (const path of paths) await startEcho(world, { path });
    world.env.SSH_AUTH_SOCK = paths[0];
    world.env.DOCKER_HOST = `unix://${paths[2]}`;
    const { probe, onlyOutside } = await installProbes(world, { permissions: permissions(world) });

    await t.test("Plugyard's own socket is out of reach", async () => {
      await onlyOutside("unix", { path: serviceSocket(world) });
    });

    await t.test("the session bus and the keychain are out of reach", async () => {
      const entry = ["service", "another-program"];
      const options = { env: world.env, input: "their secret" };
      await stdoutOf("secret-tool", ["store", "--label=Theirs", ...entry], options);
      const env = { DBUS_SESSION_BUS_ADDRESS: world.env.DBUS_SESSION_BUS_ADDRESS };
      const lookup = { argv: ["secret-tool", "lookup", ...entry], env };
      assert.equal(await onlyOutside("run", lookup, /Could not connect/), "their secret");
      await onlyOutside("unix", { path: join(world.root, "runtime/bus") });
      await onlyOutside("unix", { path: join(world.root, "runtime/keyring/control") });
    });

    await t.test("agent and Docker sockets are out of reach, and go unnamed", async () => {
      for (const path of paths) await onlyOutside("unix", { path });
      const { env } = await probe.can("self");
      const naming = ["SSH_AUTH_SOCK", "DOCKER_HOST", "DBUS_SESSION_BUS_ADDRESS", "PLUGYARD_HOME"];
      assert.deepEqual(
        naming.filter((name) => name in env),
        [],
      );
    });

    await t.test("an abstract socket is out of reach", async () => {
      const path = `\0${world.marker}`;
      await startEcho(world, { path });
      await onlyOutside("unix", { path });
    });

    await t.test(
      "a socket made after the start is out of reach where the kernel allows, as doctor says",
      async () => {
        const { limits } = (await world.json(["doctor"])).sandbox;
        assert.equal(/Unix socket/.test(limits.join()), !KERNEL_GUARDS_SOCKETS);
        const isReachable = permissions(world).length > 0 && !KERNEL_GUARDS_SOCKETS;
        const path = join(world.work, "later.sock");
        await startEcho(world, { path });
        await (isReachable ? probe.can : onlyOutside)("unix", { path });
      },
    );

    await t.test("its own sockets work", async () => {
      const path = join((await probe.can("self")).env.PLUGIN_DATA, "own.sock");
      await probe.can("listen", { path });
      assert.equal(await probe.can("unix", { path }), null);
    });
  });
}
