// The probe as an AI client uses it: one session in one folder.

import assert from "node:assert/strict";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { connect } from "../../support/clients.mjs";
import { variable } from "../../support/plugins.mjs";
import { textOf } from "../../support/world.mjs";
import { answerOf } from "./probe.mjs";

export const PROJECT = variable("CLIENT_PROJECT");

/** A manifest's keys for a probe that works in the project, as an adopted server does. */
export const IN_PROJECT = {
  server: { cwd: PROJECT, sharing: "per-client" },
  permissions: [{ write: PROJECT }],
};

/** `can` gives the probe's answer and allows no note; `says` gives the whole text. `roots` are URIs. */
export async function session(world, cwd, { plugin = "probe", roots, capabilities, ...options } = {}) {
  const client = await connect(world, {
    args: ["--plugin", plugin],
    cwd,
    capabilities: { ...capabilities, ...(roots && { roots: {} }) },
    ...options,
  });
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots.map((uri) => ({ uri })) }));
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  return {
    client,
    says: async (name, args) => textOf(await call(name, args)),
    can: async (name, args) => {
      const result = await call(name, args);
      assert.ok(!result.isError && result.content.length === 1, textOf(result));
      return answerOf(result);
    },
    cannot: async (name, args) => {
      const result = await call(name, args);
      assert.equal(result.isError, true, textOf(result));
      return textOf(result);
    },
  };
}
