// `npm run screenshots` retakes the README's picture of the review.
// `npm run screenshots -- --all FOLDER [--small] [--only PATTERN]` takes every screen and dialog instead, in both
// themes and both languages; `--small` does so in the smallest window.
//
// It uses the debug binaries that `npm test` sets up.

import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { say } from "./lib/commands.mjs";
import { checkout } from "./lib/paths.mjs";
import { createCamera, saveScreenshot } from "./lib/screenshots/camera.mjs";
import { createStage, enterScratchHome } from "./lib/screenshots/stage.mjs";

import { installSystemPackages } from "./lib/system-packages.mjs";

const { values: options } = parseArgs({
  options: { all: { type: "string" }, only: { type: "string" }, small: { type: "boolean" } },
});

installSystemPackages([{ name: "imagemagick", program: "import" }, { name: "fonts-noto-cjk" }]);
enterScratchHome();
const stage = await createStage();
try {
  if (options.all) {
    const folder = resolve(process.env.INIT_CWD ?? ".", options.all);
    mkdirSync(folder, { recursive: true });
    const page = await stage.openWindow();
    if (options.small) await page.resize(800, 560);
    const { tour } = await import("./lib/screenshots/tour.mjs");
    await tour(stage, page, createCamera(stage.world, page, folder, new RegExp(options.only ?? "")));
    say(`The pictures are in ${folder}.`);
  } else {
    const file = join(checkout, "docs/images/review.png");
    const page = await stage.openWindow([await stage.releaseTracker("2.1.0")]);
    await page.paste("TRACKER_TOKEN", "not-a-real-token-0123456789");
    await page.until("it can be installed", () => page.isEnabled("Install"));
    await page.evaluate((front) => front.focus() ?? front.scrollTo(0, 0));
    await saveScreenshot(page, file);
    say(`Retook ${file}.`);
  }
} finally {
  await stage.world.close();
}
