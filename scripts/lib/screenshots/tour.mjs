// The way through every screen and dialog. Each part starts where the one before it ended.

import { clientsTour } from "./clients.mjs";
import { accountsTour, firstRunTour, pluginTour, troubleTour, updateTour } from "./plugins.mjs";
import { projectTour } from "./projects.mjs";
import { desktopTour, settingsTour } from "./settings.mjs";

const PARTS = [
  firstRunTour,
  pluginTour,
  updateTour,
  accountsTour,
  projectTour,
  troubleTour,
  clientsTour,
  desktopTour,
  settingsTour,
];

export async function tour(stage, page, shoot) {
  for (const part of PARTS) await part({ ...stage, page, shoot });
}
