// What the survey keeps between runs, outside the scratch homes.

import { join } from "node:path";
import { targetFolder } from "../paths.mjs";

export const surveyFolder = join(targetFolder, "survey");
export const uvCache = join(surveyFolder, "uv");
export const wheelsFolder = join(surveyFolder, "wheels");
export const resultsFolder = (server) => join(surveyFolder, "results", server.name);
