// Shortcuts, and the system's clipboard.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { start } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";

const COPY = fileURLToPath(new URL("../fixtures/clipboard.py", import.meta.url));
const CONTROL = "\uE009";
export const ARROW_DOWN = "\uE015";

export function pressWithControl(page, key) {
  const strokes = [
    ["keyDown", CONTROL],
    ["keyDown", key],
    ["keyUp", key],
    ["keyUp", CONTROL],
  ];
  const actions = strokes.map(([type, value]) => ({ type, value }));
  return page.send("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
}

/** Copies `text` in another program, and pastes it into the window. With `uris`, that program is a file manager. */
export async function pasteFromClipboard(world, page, text, uris = []) {
  // The system's own Python is the one that has GTK.
  const owner = start("/usr/bin/python3", [COPY, text, ...uris], { env: page.env });
  world.defer(() => owner.child.kill());
  await until("it is copied", () => {
    assert.equal(owner.child.exitCode, null, owner.output.stderr);
    return owner.output.stdout.includes("copied");
  });
  await pressWithControl(page, "v");
}

/** The accessible name of what has the focus. */
export function focusedName(page) {
  return page.evaluate(() => {
    const focused = document.activeElement;
    return focused.getAttribute("aria-label") ?? focused.textContent;
  });
}
