import assert from "node:assert/strict";
import { until } from "../../support/wait.mjs";
import { textOf } from "../../support/world.mjs";

const echo = (client, plugin, message) =>
  client.callTool({ name: `${plugin}__echo`, arguments: { message } });

export async function assertEchoes(client, plugin, message = "hello") {
  assert.equal(textOf(await echo(client, plugin, message)), `Echo: ${message}`);
}

/** What the model is told about a call that must end in a tool error. */
export async function failureOf(client, plugin, message = "hello") {
  const result = await echo(client, plugin, message);
  assert.equal(result.isError, true, textOf(result));
  return textOf(result);
}

/** Calls may end in tool errors until then, but in no protocol error. */
export function untilEchoes(client, plugin, message) {
  return until(
    `${plugin} answers`,
    async () => textOf(await echo(client, plugin, message)) === `Echo: ${message}`,
  );
}
