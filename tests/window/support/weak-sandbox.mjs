// A computer whose bubblewrap does not work, for one world's service only.

import { start } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";

export async function startServiceWithoutBubblewrap(world) {
  await world.json(["service", "stop"]);
  const view = ["--dev-bind", "/", "/", "--ro-bind", "/bin/false", "/usr/bin/bwrap"];
  start("bwrap", [...view, ...world.command, "service", "run"], { cwd: world.work, env: world.env });
  await until("the service is up", () => world.servicePid());
}
