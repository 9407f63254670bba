// Takes what the window shows in each theme and language.

import { join } from "node:path";
import { stdoutOf } from "../../../tests/support/programs.mjs";

const MOST_PAGES = 4;

/** From the display, because WebKitWebDriver's own screenshot never answers in this window. */
export async function saveScreenshot(page, file) {
  await page.settle();
  const area = await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame += 1) await new Promise(requestAnimationFrame);
    return `${innerWidth}x${innerHeight}+${screenX}+${screenY}`;
  });
  await stdoutOf("import", ["-silent", "-window", "root", "-crop", area, "+repage", "-strip", file], {
    env: page.env,
  });
}

/** GTK fixes a window's theme at its start, so this switches the page's own rules for a dark one. */
function showTheme(_, theme) {
  window.darkRules ??= new Set();
  for (const sheet of document.styleSheets)
    for (const rule of sheet.cssRules)
      if (rule.media?.mediaText.includes("prefers-color-scheme")) window.darkRules.add(rule);
  for (const rule of window.darkRules) rule.media.mediaText = theme === "dark" ? "all" : "not all";
  document.documentElement.style.colorScheme = theme;
}

/** Scrolls to that page of the screen or dialog, and tells whether it has one. */
function showPage(front, number) {
  const candidates = front === document.body ? front.querySelectorAll("main *") : [front];
  const scroller = [...candidates].find(
    (element) =>
      !element.closest("details") &&
      element.scrollHeight > element.clientHeight + 30 &&
      getComputedStyle(element).overflowY === "auto",
  );
  if (!scroller) return number === 0;
  const step = scroller.clientHeight - 130;
  scroller.scrollTo(0, number * step);
  return (number - 1) * step + scroller.clientHeight + 30 < scroller.scrollHeight || number === 0;
}

/** Returns `shoot(name, words)`, which waits for the English words and saves NN-name[-PAGE].LANGUAGE.THEME.png. */
export function createCamera(world, page, folder, wanted) {
  let count = 0;
  const showLanguage = async (language) => {
    await world.json(["desktop", "--language", language]);
    await page.until(`the window is in ${language}`, async () => (await page.language()) === language);
  };
  return async (name, words, { pages = MOST_PAGES } = {}) => {
    await page.sees(words);
    count += 1;
    if (!wanted.test(name)) return;
    for (const language of ["zh-CN", "en"]) {
      await showLanguage(language);
      for (let number = 0; number < pages; number += 1) {
        if (pages > 1 && !(await page.evaluate(showPage, number))) break;
        const stem = `${String(count).padStart(2, "0")}-${name}${number ? `-${number + 1}` : ""}`;
        for (const theme of ["dark", "light"]) {
          await page.evaluate(showTheme, theme);
          await saveScreenshot(page, join(folder, `${stem}.${language}.${theme}.png`));
        }
      }
    }
  };
}
