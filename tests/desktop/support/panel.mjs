// A panel's tray: a StatusNotifierWatcher that reads and clicks the menu over com.canonical.dbusmenu.

import { Message, Variant } from "@jellybrick/dbus-next";
import { until } from "../../support/wait.mjs";
import { serveOnBus } from "./bus.mjs";

const MENU = "com.canonical.dbusmenu";
const PROPERTIES = "org.freedesktop.DBus.Properties";

function entriesOf([, , children]) {
  return children.flatMap(({ value: child }) => {
    const [id, { label, "toggle-state": state }] = child;
    // A single underscore marks a shortcut key, and is not shown.
    const shown = label?.value.replace(/_(.)/g, "$1");
    return [...(shown ? [{ id, label: shown, checked: state?.value === 1 }] : []), ...entriesOf(child)];
  });
}

export async function startPanel(world) {
  let item;
  const hosted = new Variant("b", true);
  const bus = await serveOnBus(world, "org.kde.StatusNotifierWatcher", {
    RegisterStatusNotifierItem({ sender, body: [path] }) {
      item = { destination: sender, path };
      return [""];
    },
    Get: () => ["v", hosted],
    GetAll: () => ["a{sv}", { IsStatusNotifierHostRegistered: hosted }],
  });

  async function call(where, member, signature, body) {
    await until("the tray icon is registered", () => item);
    return (await bus.call(new Message({ ...item, ...where, member, signature, body }))).body;
  }
  async function callMenu(...args) {
    const [path] = await call({ interface: PROPERTIES }, "Get", "ss", ["org.kde.StatusNotifierItem", "Menu"]);
    return call({ interface: MENU, path: path.value }, ...args);
  }
  /** Every entry, those of submenus too. */
  const entries = async () => entriesOf((await callMenu("GetLayout", "iias", [0, -1, []]))[1]);

  /** Waits for an entry whose label matches, and that has the other `wanted` values. */
  async function entry(pattern, wanted = {}) {
    const fits = (found) =>
      pattern.test(found.label) && Object.entries(wanted).every(([key, value]) => found[key] === value);
    try {
      return await until(`the tray has ${pattern}`, async () => (await entries()).find(fits));
    } catch (error) {
      throw new Error(`${error.message} It has: ${JSON.stringify(item && (await entries()))}`);
    }
  }

  /** An entry that went in a rebuild of the menu is refused, and looked for again. */
  function click(pattern) {
    return until(`${pattern} is clicked`, async () => {
      const { id } = await entry(pattern);
      return callMenu("Event", "isvu", [id, "clicked", new Variant("i", 0), 0]).catch(() => false);
    });
  }

  return { entries, entry, click };
}
