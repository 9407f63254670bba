// A plugin that reaches for hosts and files, and a site for it to reach.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../support/files.mjs";
import { fixturePlugin, variable } from "../../support/plugins.mjs";
import { startSite } from "../../support/site.mjs";

export const GREETING = "Hello from the site";
export const PROJECT = variable("CLIENT_PROJECT");

export function newProject(world, name) {
  return writeFiles(join(world.home, "code", name), { ".git/config": "", "readme.txt": name });
}

/** The folder of a plugin named `fixture` that runs fixtures/reacher.mjs. */
export function reacherPlugin(world, options) {
  const server = readFileSync(new URL("../fixtures/reacher.mjs", import.meta.url), "utf8");
  return fixturePlugin(world, { ...options, files: { "server.mjs": server } });
}

/** What the plugin got, or "failed". */
export async function reach(world, tool, args, project = world.work) {
  return (await world.json(["call", "fixture", tool, JSON.stringify(args)], { cwd: project })).content[0]
    .text;
}

export async function startGreetingSite(world) {
  const site = await startSite(world);
  site.pages.set("/", { body: GREETING });
  return site;
}
