import { accounts } from "./accounts";
import { activity } from "./activity";
import { adoption } from "./adoption";
import { clients } from "./clients";
import { common } from "./common";
import { desktop } from "./desktop";
import { errors } from "./errors";
import { plan } from "./plan";
import { plugin } from "./plugin";
import { plugins } from "./plugins";
import { review } from "./review";
import { rights } from "./rights";
import { settings } from "./settings";
import { updates } from "./updates";

export const en = {
  ...accounts,
  ...activity,
  ...adoption,
  ...clients,
  ...common,
  ...desktop,
  ...errors,
  ...plan,
  ...plugin,
  ...plugins,
  ...review,
  ...rights,
  ...settings,
  ...updates,
};
