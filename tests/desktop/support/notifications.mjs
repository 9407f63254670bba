// A desktop's notification server.

import { Message } from "@jellybrick/dbus-next";
import { until } from "../../support/wait.mjs";
import { serveOnBus } from "./bus.mjs";

const NAME = "org.freedesktop.Notifications";

export async function startNotificationServer(world) {
  const shown = [];
  const bus = await serveOnBus(world, NAME, {
    GetCapabilities: () => ["as", ["actions", "body", "body-markup"]],
    GetServerInformation: () => ["ssss", "tests", "plugyard", "1.0", "1.2"],
    Notify({ body: [, , , summary, body, actions] }) {
      return ["u", shown.push({ id: shown.length + 1, text: `${summary}\n${body}`, actions })];
    },
  });

  async function find(pattern) {
    try {
      return await until(`${pattern} is notified`, () => shown.find(({ text }) => pattern.test(text)));
    } catch (error) {
      throw new Error(`${error.message} These were: ${JSON.stringify(shown)}`);
    }
  }

  const click = ({ id }) =>
    bus.send(
      Message.newSignal("/org/freedesktop/Notifications", NAME, "ActionInvoked", "us", [id, "default"]),
    );
  return { shown, find, click };
}
