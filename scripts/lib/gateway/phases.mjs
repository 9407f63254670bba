// Loads that last for a time and not for a count, since the slowest side is a thousand times the fastest.

import { milliseconds } from "../bench.mjs";

/** Does `work` again and again for `ms`, and `atLeast` times. Returns how long each took. */
export async function timeEach({ ms, atLeast = 1 }, work) {
  const samples = [];
  const end = performance.now() + ms;
  while (samples.length < atLeast || performance.now() < end) samples.push(await milliseconds(work));
  return samples;
}

/** Keeps `inFlight` calls going for `ms`. The wait for the last answers counts too. */
export async function callsPerSecond({ ms, inFlight }, call) {
  const began = performance.now();
  let answered = 0;
  async function keepCalling(lane) {
    do {
      await call(lane);
      answered++;
    } while (performance.now() - began < ms);
  }
  await Promise.all(Array.from({ length: inFlight }, (_, lane) => keepCalling(lane)));
  return (answered * 1000) / (performance.now() - began);
}
