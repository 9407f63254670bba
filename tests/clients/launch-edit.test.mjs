// Changing how an adopted plugin starts, with `config`.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { filesHolding, writeFiles } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { startNpmRegistry } from "../support/npm-registry.mjs";
import { fixturePlugin, variable } from "../support/plugins.mjs";
import { createWorld, textOf } from "../support/world.mjs";
import { writeEntries } from "./support/formats.mjs";
import { assertAdopts, localServer, newKey, packagedServer, reversed } from "./support/servers.mjs";

test("an adopted plugin", async (t) => {
  const world = createWorld(t);
  const [keychain, registry] = [await startKeychain(world), await startNpmRegistry(world)];
  registry.publish({ version: "1.0.0" });
  const key = newKey();
  writeEntries(world, "cursor", {
    tool: packagedServer({ args: ["--label=first"], env: { FIXTURE_TOKEN: key, LEVEL: "1" } }),
    local: localServer(world, "local"),
  });
  await assertAdopts(world, ["tool", "local"]);
  await world.call("tool", "save_note", { note: "kept" });
  registry.publish({ version: "2.0.0" });
  const config = (...flags) => ["config", "tool", ...flags];
  const shown = () => world.json(["show", "tool"]);
  const [notes, other] = ["notes", "other"].map((name) => writeFiles(join(world.home, name), { file: name }));
  const read = async (folder) =>
    (await world.call("tool", "read_own_file", { path: join(folder, "file") })).content[0].text;

  await t.test("gets other arguments and variables after their diff, and keeps all else", async () => {
    const flags = ["--env", "REGION=eu", "--unset-env", "LEVEL", "--", "--label=second"];
    const before = await shown();
    const { stdout } = await world.run(config("--dry-run", ...flags));
    assert.match(stdout, /first.* to .*second.*gets the variable REGION=eu.*loses the variable LEVEL=1/s);
    await world.fails("approval-needed", config(...flags));
    const after = await world.json(config("--yes", ...flags));
    assert.notEqual(after.digest, before.digest);
    assert.deepEqual([after.code, after.permissions], [before.code, before.permissions]);
    const { label, env, reversedToken } = await world.report("tool");
    assert.deepEqual(
      [label, env.REGION, env.LEVEL, reversedToken],
      ["second", "eu", undefined, reversed(key)],
    );
    assert.equal(textOf(await world.call("tool", "read_note")), "kept");
  });

  await t.test(
    "gets a folder that its arguments name only with approval, and loses it with them",
    async () => {
      await world.fails("approval-needed", config("--yes", "--", notes));
      await world.json(config("--accept-changes", "--", notes));
      assert.equal(await read(notes), "notes");
      await world.json(config("--accept-changes", "--", other));
      assert.deepEqual([await read(other), await read(notes)], ["other", "absent"]);
    },
  );

  await t.test("has each new secret put in the keychain, and nowhere else", async () => {
    const [inVariable, inArgument, typed] = [newKey(), newKey(), "short-and-plain"];
    const flags = ["--env", `API_KEY=${inVariable}`, "--secret-env", "PIN", "--", "--password", inArgument];
    const { code, stdout, stderr } = await world.run(config("--accept-changes", ...flags), {
      input: `${typed}\n`,
    });
    assert.equal(code, 0, stderr);
    for (const secret of [inVariable, inArgument, typed]) {
      assert.ok((await keychain.search()).includes(secret));
      assert.deepEqual([filesHolding(world.state, secret), (stdout + stderr).includes(secret)], [[], false]);
    }
    const { launch_form } = await shown();
    assert.match(launch_form.args.join(" "), /^--password \$\{\w+\}$/);
    await world.fails("invalid-setting", config("--yes", "--unset-env", launch_form.args[1].slice(2, -1)));
  });

  await t.test("gets another working folder", async () => {
    await world.json(config("--accept-changes", "--cwd", notes));
    assert.equal((await world.report("tool")).cwd, notes);
    const { launch_form, permissions } = await world.json(config("--accept-changes", "--cwd", "project"));
    assert.equal(launch_form.cwd, variable("CLIENT_PROJECT"));
    assert.ok(permissions.some(({ write }) => write === variable("CLIENT_PROJECT")));
    await world.fails("invalid-setting", config("--yes", "--cwd", "absent"));
  });

  await t.test("gets full access only with its own flag, and its permissions back without it", async () => {
    const { permissions } = await shown();
    await world.fails("approval-needed", config("--accept-changes", "--mode", "host"));
    assert.equal(
      (await world.json(config("--accept-changes", "--full-access", "--mode", "host"))).mode,
      "host",
    );
    const confined = await world.json(config("--accept-changes", "--mode", "confined"));
    assert.deepEqual([confined.mode, confined.permissions], ["confined", permissions]);
  });

  await t.test(
    "stays as it was if it does not start that way, and can be rolled back if it does",
    async () => {
      const { digest } = await shown();
      await world.fails("start-failed", config("--accept-changes", "--", "--die-at-start"));
      assert.equal((await shown()).digest, digest);
      await world.json(config("--accept-changes", "--no-args"));
      await world.json(["rollback", "tool", "--yes"]);
      assert.deepEqual([(await shown()).digest, (await shown()).code.version], [digest, "1.0.0"]);
    },
  );

  await t.test("keeps its changes across an update", async () => {
    await world.json(["update", "tool", "--accept-changes", "--allow-untrusted"]);
    assert.deepEqual(
      [(await shown()).code.version, (await world.report("tool")).env.REGION],
      ["2.0.0", "eu"],
    );
  });

  await t.test("that runs in place can be changed too, but not one with a manifest of its own", async () => {
    const { launch_form, code } = await world.json(["show", "local"]);
    const changed = await world.json(["config", "local", "--yes", "--", ...launch_form.args, "--label=mine"]);
    assert.deepEqual([changed.code, (await world.report("local")).label], [code, "mine"]);
    await world.install(fixturePlugin(world));
    await world.fails("unsupported", ["config", "fixture", "--yes", "--env", "A=b"]);
  });
});
