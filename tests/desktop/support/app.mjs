import { appBinary } from "../../../scripts/lib/paths.mjs";
import { start } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";

/** Starts the app as a desktop does, with no driver. `ended()` waits for its exit code. */
export function startApp(world, env, args = []) {
  const { child } = start(appBinary, args, { env, cwd: world.work });
  world.defer(() => child.kill("SIGKILL"));
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const ended = () => until("the app ends", hasEnded).then(() => child.signalCode ?? child.exitCode);
  return { hasEnded, ended };
}
