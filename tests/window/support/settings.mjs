/** Opens Settings and waits for every section, since each moves those below it when it arrives. */
export async function openSettings(page) {
  await page.click("Settings");
  await page.sees("Diagnostics");
  await page.until(
    "Settings has loaded",
    async () => (await page.texts("[aria-label=Loading]")).length === 0,
  );
}
