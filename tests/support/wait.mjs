import { setTimeout as sleep } from "node:timers/promises";

/** Only turns a hang into a failure, so it is far above what a loaded machine needs. */
export const PATIENCE_MS = 60_000;

/** Polls until `check` gives something truthy, and returns that. */
export async function until(what, check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(50);
  }
}
