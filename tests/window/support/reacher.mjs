// A plugin that reaches for hosts and files, and a site for it to reach.

import { readFileSync } from "node:fs";
import { fixturePlugin } from "../../support/plugins.mjs";
import { startSite } from "../../support/site.mjs";

export const GREETING = "Hello from the site";

/** The folder of a plugin named `fixture` that runs fixtures/reacher.mjs. */
export function reacherPlugin(world, options) {
  const server = readFileSync(new URL("../fixtures/reacher.mjs", import.meta.url), "utf8");
  return fixturePlugin(world, { ...options, files: { "server.mjs": server } });
}

/** What the plugin got, or "failed". */
export async function reach(world, tool, args) {
  return (await world.call("fixture", tool, args)).content[0].text;
}

export async function startGreetingSite(world) {
  const site = await startSite(world);
  site.pages.set("/", { body: GREETING });
  return site;
}
