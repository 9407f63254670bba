// A plugin that works in the open project, and the questions that it raises.

import { join } from "node:path";
import { writeFiles } from "../../../tests/support/files.mjs";
import { variable } from "../../../tests/support/plugins.mjs";
import { newProject, PROJECT, reach, reacherPlugin } from "../../../tests/window/support/reacher.mjs";

export async function projectTour({ world, page, shoot }) {
  const project = newProject(world, "storefront");
  writeFiles(world.home, { "Documents/style-guide.md": "", ".aws/credentials": "" });
  const manifest = {
    title: "Code Tidier",
    args: [variable("FOLDERS")],
    server: { cwd: PROJECT },
    config: [{ name: "FOLDERS", description: "Folders to tidy", type: "directory", multiple: true }],
    permissions: [{ write: variable("FOLDERS") }, { listen: "3000" }],
  };
  await page.click("Plugins");
  await page.launchAgain([reacherPlugin(world, manifest)]);
  await shoot("project-unchosen", "Use the open project", { pages: 2 });
  await page.click("Use the open project");
  await shoot("project-review", "Read and change the project", { pages: 2 });
  await page.click("Cancel");
  await world.install(reacherPlugin(world, manifest), ["--set", `FOLDERS=${PROJECT}`]);

  await page.click("Discover");
  await reach(world, "write", { path: ".git/config" }, project);
  await page.until("it can be answered", () => page.held.isEnabled("Once"));
  await shoot("project-question", "Waiting for your answer", { pages: 1 });
  await page.held.click("Answer later");
  await reach(world, "read", { path: join(world.home, "Documents/style-guide.md") }, project);
  await page.held.click("This project");
  await page.until("it is answered", async () => (await page.held.texts("h2")).length === 0);

  await page.click("Plugins");
  await reach(world, "read", { path: join(world.home, ".aws/credentials") }, project);
  await reach(world, "listen", { port: 8123 }, project);
  await shoot("project-requests", "Blocked requests", { pages: 1 });
  await page.click("Code Tidier");
  await page.click("Permissions");
  await shoot("project-permissions", "Only in");
  await page.click("Allow a folder…");
  await page.click("Use the open project");
  await shoot("project-allow", "The open project");
  await page.click("Cancel");
  await page.click("Allow a port…");
  await shoot("project-port", "such as your browser");
  await page.click("Cancel");
  await page.click("Plugins");
  await world.json(["remove", "fixture", "--yes"]);
}
