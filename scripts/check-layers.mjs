// `node scripts/check-layers.mjs`: the check of the layers alone, which needs no build.

import { checkLayers } from "./lib/layers.mjs";

checkLayers();
