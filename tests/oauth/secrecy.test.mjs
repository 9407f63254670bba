// Tokens, codes and client secrets show nowhere, whoever repeats them.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { connect } from "../support/clients.mjs";
import { filesHolding } from "../support/files.mjs";
import { fixturePlugin } from "../support/plugins.mjs";
import { freePort } from "../support/ports.mjs";
import { until } from "../support/wait.mjs";
import { failureOf, untilEchoes } from "../transports/support/calls.mjs";
import { isCall, openEventStream } from "../transports/support/remote.mjs";
import { beginLogin, createOAuthWorld, signIn } from "./support/accounts.mjs";
import { consent, visit } from "./support/browser.mjs";
import { publicClient } from "./support/local.mjs";

const SECRET = "client-secret-7c1e55b0a9d4";

test("no secret of an account shows", async (t) => {
  const port = await freePort();
  const own = { ...publicClient(port), client_id: "own-app", client_secret: SECRET };
  const clients = [publicClient(port), { ...own, token_endpoint_auth_method: "client_secret_basic" }];
  const { world, provider, add } = await createOAuthWorld(t, { clients });
  const ownApp = ["--client-id", "own-app", "--client-secret", "--redirect", String(port)];
  const trace = world.start(["--json", "trace"]);
  const [server, client] = [await add("notes"), await connect(world)];

  const quoted = [];
  const secrets = () => [...provider.secrets(), ...quoted];
  function assertHidden(...shown) {
    const all = JSON.stringify(shown);
    assert.deepEqual(
      secrets().filter((secret) => all.includes(secret)),
      [],
      all,
    );
  }
  const bothFormats = async (args) => [await world.run(args), await world.run(["--json", ...args])];

  /** Refuses a token request, and repeats all of it that is secret. */
  const quoting = (request, response) =>
    text(request).then((body) => {
      const form = new URLSearchParams(body);
      const sent = ["code", "code_verifier", "refresh_token"].flatMap((name) => form.getAll(name));
      sent.push(SECRET, request.headers.authorization.replace("Basic ", ""));
      quoted.push(...sent);
      response
        .writeHead(400)
        .end(JSON.stringify({ error: "invalid_request", error_description: `Saw ${sent}` }));
    });

  await t.test("when the provider repeats a code's request", async () => {
    const login = await beginLogin(world, "notes", { args: ["--no-browser", ...ownApp], secret: SECRET });
    provider.disturb = quoting;
    const { html } = await visit(await consent(login.url));
    provider.disturb = null;
    assert.match((await login.fails("sign-in-failed")).message, /Saw /);
    assertHidden(html, login.output);
  });

  await t.test("in a sign-in that succeeds", async () => {
    const login = await beginLogin(world, "notes", { args: ["--no-browser", ...ownApp], secret: SECRET });
    const address = await consent(login.url);
    const mangled = address.href.replace("state=", "state=x");
    login.child.stdin.write(`${mangled}\n${address}\n`);
    await login.succeeds();
    assertHidden(login.output, (await visit(address)).html);
  });

  await t.test("when the provider repeats a refresh", async () => {
    await untilEchoes(client, "notes", "before");
    provider.disturb = quoting;
    provider.expire();
    const shown = [await failureOf(client, "notes"), await bothFormats(["call", "notes", "echo"])];
    provider.disturb = null;
    assert.match(JSON.stringify(shown), /Saw /);
    assertHidden(shown);
  });

  const answerCalls = (answer) => {
    server.disturb = (seen) => {
      if (!isCall(seen)) return false;
      const saw = `Saw ${seen.headers.authorization}.`;
      const log = { method: "notifications/message", params: { level: "error", data: saw } };
      const events = [log, { id: seen.message.id, ...answer(saw) }].map(
        (message) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`,
      );
      return openEventStream(seen.response).end(events.join(""));
    };
  };
  const result = (text, isError) => ({
    result: { resultType: "complete", content: [{ type: "text", text }], isError },
  });

  for (const [label, answer] of Object.entries({
    "a refusal": (saw) => ({ error: { code: -32603, message: saw, data: saw } }),
    "a tool error": (saw) => result(saw, true),
    "a result": (saw) => result(saw, false),
  })) {
    await t.test(`when a remote plugin repeats its token in ${label}`, async () => {
      server.disturb = null;
      await untilEchoes(client, "notes", "before");
      answerCalls(answer);
      const told = await client
        .callTool({ name: "notes__echo" })
        .catch(({ message, data }) => [message, data]);
      for (const shown of [told, ...(await bothFormats(["call", "notes", "echo"]))]) {
        assert.match(JSON.stringify(shown), /Saw Bearer/);
        assertHidden(shown);
      }
    });
  }

  const oauth = {
    env: "FIXTURE_TOKEN",
    issuer: provider.url,
    client_id: "local-app",
    redirect: port,
    scopes: ["openid"],
  };

  await t.test("when a local plugin prints its token", async () => {
    await world.install(fixturePlugin(world, { args: ["--print-secret"], oauth }));
    await signIn(world, "fixture");
    await world.call("fixture", "log", { line: "the last line" });
    const logs = () => world.run(["logs", "fixture"]);
    await until("it is logged", async () => /my token is.*the last line/s.test((await logs()).stdout));
    assertHidden(await logs(), await bothFormats(["call", "fixture", "crash"]));
  });

  await t.test("when a local plugin prints its token and fails to start", async () => {
    await world.install(
      fixturePlugin(world, { name: "dying", args: ["--print-secret", "--die-at-start"], oauth }),
    );
    const login = await beginLogin(world, "dying");
    await visit(await consent(login.url));
    assert.match((await login.fails("start-failed")).message, /You are signed in.*my token is/s);
    assertHidden(login.output);
  });

  await t.test("in any reply, trace or file after all that", async () => {
    const perPlugin = (await world.installedNames()).flatMap((name) =>
      ["show", "logs", "config"].map((verb) => [verb, name]),
    );
    for (const args of [["list"], ["accounts"], ["activity"], ["doctor"], ...perPlugin]) {
      assertHidden(await bothFormats(args));
    }
    assert.match(trace.output.stdout, /echo/);
    assertHidden(trace.output);
    trace.child.kill();
    await client.close();
    await world.json(["service", "stop"]);
    for (const secret of secrets()) assert.deepEqual(filesHolding(world.root, secret), []);
  });
});
