// What a window manager does to the app's windows, on a display that has none.

import { promisify } from "node:util";
import x11 from "x11";
import { until } from "../../support/wait.mjs";

const VIEWABLE = 2;

export async function watchScreen(world, env) {
  const { client, screen } = await promisify(x11.createClient)({ display: env.DISPLAY });
  world.defer(() => client.terminate());
  const ask = (request, ...args) =>
    new Promise((resolve, reject) => {
      client[request](...args, (error, reply) => {
        if (error) reject(error);
        else resolve(reply);
        // Or the client raises the error as well.
        return true;
      });
    });

  /** Null for one that is hidden, a helper of GTK's, or gone by now. */
  async function describe(id) {
    try {
      const { mapState } = await ask("GetWindowAttributes", id);
      const { data } = await ask("GetProperty", 0, id, client.atoms.WM_CLASS, client.atoms.STRING, 0, 64);
      const { width, height } = await ask("GetGeometry", id);
      const [instance] = data.toString().split("\0");
      return mapState === VIEWABLE && width > 200 ? { id, instance, width, height } : null;
    } catch {
      return null;
    }
  }

  async function windows() {
    const { children } = await ask("QueryTree", screen[0].root);
    return (await Promise.all(children.map(describe))).filter(Boolean);
  }

  /** As its close button does. */
  async function close({ id }) {
    const protocols = await ask("InternAtom", false, "WM_PROTOCOLS");
    const data = [await ask("InternAtom", false, "WM_DELETE_WINDOW")];
    client.SendEvent(id, 0, 0, { name: "ClientMessage", format: 32, wid: id, message_type: protocols, data });
    await until("the window is gone", async () => (await windows()).length === 0);
  }

  const windowSized = (width, height) =>
    until(`a window is ${width}×${height}`, async () =>
      (await windows()).find((window) => window.width === width && window.height === height),
    );

  function resize({ id }, width, height) {
    client.ResizeWindow(id, width, height);
    return windowSized(width, height);
  }

  const window = () => until("a window is shown", async () => (await windows())[0]);
  return { windows, window, windowSized, resize, close };
}
