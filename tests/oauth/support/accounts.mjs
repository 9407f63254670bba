// `login` and `accounts`, as a user runs them.

import assert from "node:assert/strict";
import { startKeychain } from "../../support/keychain.mjs";
import { describeRun } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";
import { createWorld } from "../../support/world.mjs";
import { consent, visit } from "./browser.mjs";
import { startGuarded } from "./guarded.mjs";
import { startProvider } from "./provider.mjs";

/** What a tool error says when a sign-in would help. */
export const RECONNECT = /needs a sign-in.*reconnect it under Accounts/s;

/** A world with a keychain and a provider. `add(name)` installs a new guarded server by its URL, and returns it. */
export async function createOAuthWorld(t, options) {
  const world = createWorld(t);
  const [keychain, provider] = [await startKeychain(world), await startProvider(world, options)];
  const add = async (name, kind) => {
    const server = await startGuarded(world, provider, kind);
    await world.install(server.url, ["--name", name]);
    return server;
  };
  const addSignedIn = async (name, kind) => {
    const server = await add(name, kind);
    await signIn(world, name);
    return server;
  };
  return { world, keychain, provider, add, addSignedIn };
}

/** Starts `login` and waits for its URL. `succeeds()` then gives the account, and `fails(code)` the error. */
export async function beginLogin(world, name, { args = ["--no-browser"], secret } = {}) {
  const login = world.start(["--json", "login", name, ...args], { input: null });
  if (secret) login.child.stdin.write(`${secret}\n`);
  const hasEnded = () => login.child.exitCode !== null;
  await until("login prints an address", () => login.output.stdout.includes("\n") || hasEnded());
  const [url] = login.output.stdout.split("\n");
  assert.match(url, /^http/, describeRun(["login", name], login.output));
  const reply = async (exitCode) => {
    await until("login ends", hasEnded);
    const result = await login.done;
    assert.equal(result.code, exitCode, describeRun(["login", name], result));
    return JSON.parse(result.stdout.slice(result.stdout.indexOf("{")));
  };
  const fails = async (expected) => {
    const { error } = await reply(1);
    assert.equal(error.code, expected, error.message);
    return error;
  };
  const userCode = () => until("login prints a code", () => login.output.stdout.match(/\n(.+)\n/)?.[1]);
  return { ...login, url, userCode, asks: new URL(url).searchParams, succeeds: () => reply(0), fails };
}

/** A whole sign-in as `user`. Returns the account. */
export async function signIn(world, name, { user, args = [], secret } = {}) {
  const login = await beginLogin(world, name, { args: ["--no-browser", ...args], secret });
  assert.match((await visit(await consent(login.url, { user }))).html, /You are signed in/);
  return login.succeeds();
}

export async function accountOf(world, name) {
  return (await world.json(["accounts"])).find(({ plugin }) => plugin === name);
}

export async function stateOf(world, name) {
  return (await world.json(["show", name])).state;
}

/** Has `call` get a token that claims to last for `seconds`. The one after it lasts as usual. */
export async function renewFor(seconds, provider, call) {
  const usual = provider.lifetime;
  provider.lifetime = seconds;
  provider.expire();
  await call();
  provider.lifetime = usual;
}

export async function untilExpired(world, name) {
  // It is shown in whole seconds.
  const end = Date.parse((await accountOf(world, name)).expires) + 1000;
  await until("the token has expired", () => Date.now() > end);
}
