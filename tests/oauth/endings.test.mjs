// A sign-in that does not succeed says so in the terminal and in the browser, and leaves the last one standing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { until } from "../support/wait.mjs";
import { assertEchoes } from "../transports/support/calls.mjs";
import { accountOf, beginLogin, createOAuthWorld } from "./support/accounts.mjs";
import { consent, visit } from "./support/browser.mjs";

test("a second sign-in changes nothing", async (t) => {
  const { world, keychain, provider, addSignedIn } = await createOAuthWorld(t);
  const server = await addSignedIn("notes");
  const client = await connect(world);

  async function assertLastPage(login, cause, answer) {
    const { status, html } = await visit(await consent(login.url, { user: "grace", answer }));
    assert.equal(status, 400, html);
    assert.match(html, /<html lang="en".*You are not signed in/s);
    assert.match(html, cause);
  }

  /** The refresh shows that the old client is kept with the old tokens. */
  const ending = (name, end) =>
    t.test(name, async () => {
      const stored = await keychain.search();
      await end();
      assert.equal(await keychain.search(), stored);
      const { state, who } = await accountOf(world, "notes");
      assert.deepEqual([state, who], ["signed-in", "ada@example.test"]);
      provider.expire();
      await assertEchoes(client, "notes");
      assert.equal(server.callers.at(-1), "ada");
    });

  await ending("when it is denied, which the last page says in the user's language", async () => {
    await world.json(["desktop", "--language", "zh-CN"]);
    const login = await beginLogin(world, "notes");
    await assertEchoes(client, "notes", "meanwhile");
    const { status, html } = await visit(await consent(login.url, { user: "grace", answer: "deny" }));
    await world.json(["desktop", "--language", "en"]);
    assert.equal(status, 400, html);
    assert.match(html, /<html lang="zh-CN".*你尚未登录.*被拒绝。未做任何更改。/s);
    await login.fails("sign-in-denied");
  });

  await ending("when it is abandoned with Ctrl-C", async () => {
    const login = await beginLogin(world, "notes");
    await assertEchoes(client, "notes", "while it waits");
    login.child.kill("SIGINT");
    assert.notEqual((await login.done).code, 0);
    await assertEchoes(client, "notes", "meanwhile");
    await assertLastPage(login, /cancelled/);
  });

  await ending("when it is abandoned as soon as it has printed the address", async () => {
    const login = world.start(["login", "notes", "--no-browser"]);
    login.child.stdout.once("data", () => login.child.kill("SIGINT"));
    const { stdout } = await login.done;
    await assertEchoes(client, "notes", "meanwhile");
    await assertLastPage({ url: stdout.trim() }, /cancelled/);
  });

  await ending("when it times out", async () => {
    const login = await beginLogin(world, "notes", { args: ["--no-browser", "--timeout", "1"] });
    await login.fails("timeout");
    await assertLastPage(login, /timed out/);
  });

  await ending("when a third takes its place", async () => {
    const second = await beginLogin(world, "notes");
    const third = await beginLogin(world, "notes");
    await second.fails("cancelled");
    assert.match((await visit(await consent(second.url))).html, /You are not signed in/);
    await assertLastPage(third, /denied/, "deny");
    await third.fails("sign-in-denied");
  });

  await ending("when the provider fails to give the tokens", async () => {
    const login = await beginLogin(world, "notes");
    provider.disturb = (_, response) => response.writeHead(500).end();
    await assertLastPage(login, /not available/);
    await login.fails("unreachable");
    provider.disturb = null;
  });

  await ending("when the service stops", async () => {
    const login = await beginLogin(world, "notes");
    await world.json(["service", "stop"]);
    await until("login ends", () => login.child.exitCode !== null);
    assert.equal(login.child.exitCode, 1);
  });
});
