import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf } from "../support/world.mjs";
import { createOAuthWorld } from "./support/accounts.mjs";

const EXPIRIES = process.env.PLUGYARD_ALL_FAULTS ? 100 : 16;

test(`a sign-in outlasts ${EXPIRIES} expiries, with the service stopped or killed after each`, async (t) => {
  const { world, keychain, provider, addSignedIn } = await createOAuthWorld(t);
  await addSignedIn("notes");
  for (let round = 1; round <= EXPIRIES; round += 1) {
    provider.expire();
    assert.equal(textOf(await world.call("notes", "echo", { message: `${round}` })), `Echo: ${round}`);
    await (round % 4 === 0 ? world.killService() : world.json(["service", "stop"]));
  }
  assert.deepEqual(
    provider.refreshes().map(({ status }) => status),
    Array(EXPIRIES).fill(200),
  );
  const stored = await keychain.search();
  assert.deepEqual(
    provider.issued().filter(({ refresh_token }) => stored.includes(refresh_token)),
    [provider.latest()],
  );
});
