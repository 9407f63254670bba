// The desktop notifications that are sent on a world's own session bus.

import { start } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";

/** Returns a function that gives the text of each so far. */
export async function watchNotifications(world) {
  const rule = "type=method_call,interface=org.freedesktop.Notifications,member=Notify";
  const args = ["--address", world.env.DBUS_SESSION_BUS_ADDRESS, rule];
  const { child, output } = start("dbus-monitor", args, { env: world.env });
  world.defer(() => child.kill());
  // A connection gives up its name as it becomes a monitor.
  await until("the bus is watched", () => output.stdout.includes("NameLost"));
  return () => output.stdout.split("member=Notify\n").slice(1);
}
