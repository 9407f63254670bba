// Frame times while long lists are scrolled and filtered, taken inside the page through WebDriver.

import { openWindow } from "../../../tests/window/support/desktop.mjs";
import { pressWithControl } from "../../../tests/window/support/keyboard.mjs";
import { KEYS } from "../../../tests/window/support/page.mjs";
import { median, milliseconds } from "../bench.mjs";
import { installPlugin, installPlugins, writeLog } from "./plugins.mjs";

const PLUGINS = 200;
const TOOLS = 5000;
const LOG_LINES = 100_000;
const LARGE = "large";
const SCROLL = { frames: 180, pixelsPerFrame: 30 };
/** Ten keys a second. */
const FRAMES_PER_KEY = 6;

/** Runs in the page. Scrolls the list on screen, or types `typed` and deletes it again. */
async function frameTimes(front, { frames, pixelsPerFrame, typed, framesPerKey }) {
  const times = [];
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
  let last = await nextFrame();
  const record = async (count, step) => {
    for (let frame = 0; frame < count; frame++) {
      step?.();
      const now = await nextFrame();
      times.push(now - last);
      last = now;
    }
  };
  if (typed) {
    for (const command of ["insertText", "delete"]) {
      for (const key of typed) {
        if (!document.execCommand(command, false, key)) throw new Error("No field has the focus.");
        await record(framesPerKey);
      }
    }
    return times;
  }
  let scroller = front.querySelector("[data-index]");
  while (getComputedStyle(scroller).overflowY !== "auto") scroller = scroller.parentElement;
  const from = scroller.scrollTop;
  await record(frames, () => scroller.scrollBy(0, from > 0 ? -pixelsPerFrame : pixelsPerFrame));
  if (Math.abs(scroller.scrollTop - from) < (frames * pixelsPerFrame) / 2)
    throw new Error("It did not scroll.");
  return times;
}

async function report(page, label, action) {
  const times = (await page.evaluate(frameTimes, action)).toSorted((a, b) => a - b);
  const [middle, p95, worst] = [median(times), times[Math.floor(times.length * 0.95)], times.at(-1)];
  console.log(`${label}: ${middle.toFixed(0)} median, ${p95.toFixed(0)} p95, ${worst.toFixed(0)} worst`);
}

async function measureList(page, label, typed) {
  await report(page, `Scrolling ${label}`, SCROLL);
  await pressWithControl(page, "f");
  await report(page, `Filtering ${label}`, { typed, framesPerKey: FRAMES_PER_KEY });
}

async function reportWait(label, work) {
  console.log(`${label}, WebDriver included: ${(await milliseconds(work)).toFixed(0)} in all`);
}

export async function measureLongLists(world, binary) {
  await installPlugin(world, LARGE, TOOLS);
  await installPlugins(world, PLUGINS);
  writeLog(world, LARGE, LOG_LINES);
  const page = await openWindow(world, [], { binary });
  await page.sees(`${PLUGINS} plugins`);
  console.log("\nFrame times, ms (17 is 60 frames a second)");

  await measureList(page, `${PLUGINS} plugins`, "plugin-12");
  await pressWithControl(page, "k");
  await page.sees("Installed plugins");
  await report(page, "Typing in the palette", { typed: "plugin-12 logs", framesPerKey: FRAMES_PER_KEY });
  await page.press(...LARGE, KEYS.enter);

  await page.sees("Approved plan");
  await reportWait(`Opening ${TOOLS} tools`, async () => {
    await page.click("Tools");
    await page.sees("browser_100");
  });
  await measureList(page, `${TOOLS} tools`, "ledger_41");

  await page.click("Logs");
  await page.sees(`/records/${LOG_LINES - 1} `);
  await reportWait(`Loading all ${LOG_LINES} log lines`, async () => {
    await page.type("Filter the log", "G");
    await page.sees(`of ${LOG_LINES.toLocaleString("en")}`);
  });
  await page.press(KEYS.backspace);
  await measureList(page, `${LOG_LINES} log lines`, "records/41");
}
