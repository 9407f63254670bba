// Which settings are secrets, and that hiding one neither leaves a copy nor breaks the plugin.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { newKey, reversed } from "../clients/support/servers.mjs";
import { connect } from "../support/clients.mjs";
import { filesHolding, readFixture } from "../support/files.mjs";
import { startKeychain } from "../support/keychain.mjs";
import { fixturePlugin, packFolder, TOKEN_SETTING, variable } from "../support/plugins.mjs";
import { startSecureSite } from "../support/site.mjs";
import { askStore } from "../support/store.mjs";
import { createWorld, textOf } from "../support/world.mjs";

const SCHEMA = {
  type: "object",
  required: ["postgres_schema"],
  properties: { postgres_schema: { type: "string" }, dialect: { enum: ["postgres", "mysql"] } },
};

/** The fixture server, with a tool and a resource that both have its database's password in them. */
const DATABASE_SERVER = `${readFixture("server.mjs")}
tools.postgres_query = () => text("rows");
details.postgres_query = { inputSchema: ${JSON.stringify(SCHEMA)} };
const uri = process.env.FIXTURE_TOKEN + "/users";
const greet = methods.initialize;
methods.initialize = (params) => ({ ...greet(params), capabilities: { tools: {}, resources: {} } });
methods["resources/list"] = () => ({ resources: [{ name: "users", uri }] });
methods["resources/read"] = (asked) => ({ contents: [{ uri: "db:users", text: String(asked.uri === uri) }] });
`;

test("secret settings", async (t) => {
  const world = createWorld(t);
  await startKeychain(world);
  const site = await startSecureSite(world);
  world.env.SSL_CERT_FILE = site.authority;
  const settingsOf = async (name) => {
    const { config } = await world.json(["show", name]);
    return Object.fromEntries(config.map((setting) => [setting.name, setting]));
  };
  const assertReaches = async (name, value) => {
    assert.equal((await world.report(name)).reversedToken, reversed(value));
    assert.deepEqual(filesHolding(world.state, value), []);
  };
  const using = (name, setting, options) =>
    fixturePlugin(world, {
      name,
      args: ["--print-secret"],
      server: { env: { FIXTURE_TOKEN: variable(setting) } },
      ...options,
    });

  await t.test("a password that is also a word breaks no tool, schema or resource", async () => {
    const address = "postgresql://postgres:postgres@localhost/db";
    const files = { "server.mjs": DATABASE_SERVER };
    const source = fixturePlugin(world, { name: "db", config: [TOKEN_SETTING], files });
    await world.install(source, ["--secret", TOKEN_SETTING.name], { input: `${address}\n` });
    const client = await connect(world, { args: ["--plugin", "db"] });
    const tool = (await client.listTools()).tools.find(({ name }) => name.endsWith("_query"));
    assert.deepEqual([tool.name, tool.inputSchema], ["postgres_query", SCHEMA]);
    assert.equal(textOf(await world.call("db", "postgres_query")), "rows");
    const [{ uri }] = (await client.listResources()).resources;
    assert.equal((await client.readResource({ uri })).contents[0].text, "true");
    assert.deepEqual(filesHolding(world.state, address), []);
  });

  await t.test("an undeclared name tells whether it is one", async () => {
    const env = Object.fromEntries(["AUTHOR", "DB_PWD", "MAX_TOKENS"].map((name) => [name, variable(name)]));
    const { config } = await world.review(fixturePlugin(world, { server: { env } }));
    assert.deepEqual(
      config.filter(({ secret }) => secret).map(({ name }) => name),
      ["DB_PWD"],
    );
  });

  await t.test("one that 0.2.0 stored as plain text is moved, also for a rollback", async () => {
    const key = newKey();
    await world.install(using("old", "DB_PWD"));
    await world.json(["service", "stop"]);
    const asThen = `plan = json_set(plan, '$.manifest.config[0].secret', json('false'))`;
    await askStore(
      world,
      `UPDATE plugins SET ${asThen}, settings = '{"DB_PWD": ["${key}"]}' WHERE name = 'old'`,
    );
    assert.notDeepEqual(filesHolding(world.state, key), []);
    await assertReaches("old", key);
    await world.json([
      "update",
      "old",
      "--from",
      using("old", "DB_PWD", { version: "2.0.0" }),
      "--yes",
      "--allow-untrusted",
    ]);
    await world.json(["rollback", "old", "--yes"]);
    await assertReaches("old", key);
  });

  await t.test("any other can be made one, which erases its copies and outlasts versions", async () => {
    const [key, later] = [newKey(), newKey()];
    await world.install(using("door", "DOOR"), ["--set", `DOOR=${key}`]);
    const updateTo = (version) =>
      world.json([
        "update",
        "door",
        "--from",
        using("door", "DOOR", { version }),
        "--yes",
        "--allow-untrusted",
      ]);
    await updateTo("2.0.0");
    assert.ok(filesHolding(world.state, key).includes("plugyard.db"));
    await world.json(["config", "door", "--make-secret", "DOOR"]);
    await assertReaches("door", key);
    await world.json(["rollback", "door", "--yes"]);
    await assertReaches("door", key);
    await world.json(["config", "door", "--set", `DOOR=${later}`]);
    await updateTo("3.0.0");
    await assertReaches("door", later);
    await world.json(["config", "door", "--unset", "DOOR"]);
    assert.equal((await settingsOf("door")).DOOR.secret, false);
  });

  await t.test("but not one that a permission shows", async () => {
    await world.install(using("host", "HOST", { permissions: [{ network: variable("HOST") }] }));
    await world.fails(
      "invalid-setting",
      ["config", "host", "--make-secret", "HOST", "--secret", "HOST", "--yes"],
      { input: "a.test\n" },
    );
  });

  await t.test("a source's query reaches its updates, and its token no file", async () => {
    const key = newKey();
    for (const [name, query] of [
      ["private", `token=${key}`],
      ["public", "ref=stable"],
    ]) {
      const publish = (version) => {
        const body = readFileSync(packFolder(world, fixturePlugin(world, { name, version })));
        site.pages.set(`/${name}.plugyard`, { body, query });
      };
      publish("1.0.0");
      await world.install(`${site.url}/${name}.plugyard?${query}`);
      publish("1.1.0");
      await world.restartService();
      await world.json(["update", name, "--yes", "--allow-untrusted"]);
      assert.equal((await world.json(["show", name])).version, "1.1.0");
    }
    assert.deepEqual(filesHolding(world.state, key), []);
    await world.json(["remove", "private", "--yes"]);
    assert.equal(
      (await askStore(world, "SELECT count(*) FROM secrets WHERE plugin LIKE '%private'")).trim(),
      "0",
    );
  });
});
