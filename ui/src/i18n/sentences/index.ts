import type { ServiceWords } from "@/text/service";
import { accounts } from "./accounts";
import { activity } from "./activity";
import { adoption } from "./adoption";
import { builtIns } from "./builtIns";
import { clients } from "./clients";
import { errors, warnings } from "./codes";
import { plugins } from "./plugins";
import { review } from "./review";
import { system } from "./system";
import { updates } from "./updates";

export const serviceWords: ServiceWords = {
  builtIns,
  errors,
  warnings,
  sentences: {
    ...accounts,
    ...activity,
    ...adoption,
    ...clients,
    ...plugins,
    ...review,
    ...system,
    ...updates,
  },
};
