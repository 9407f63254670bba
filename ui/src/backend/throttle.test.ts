import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createThrottle } from "./throttle";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("ten requests a second run about once a second, and the last one is not lost", async () => {
  const throttle = createThrottle();
  let latest = 0;
  const seen: number[] = [];
  for (let request = 1; request <= 50; request++) {
    latest = request;
    void throttle("activity", 1000, async () => void seen.push(latest));
    await vi.advanceTimersByTimeAsync(100);
  }
  await vi.runAllTimersAsync();
  expect(seen).toHaveLength(6);
  expect([seen[0], seen.at(-1)]).toEqual([1, 50]);
});

test("a slow job holds up its own key only", async () => {
  const throttle = createThrottle();
  const slow = vi.fn(() => new Promise<void>(() => {}));
  const quick = vi.fn(async () => {});
  for (const _ of [1, 2]) {
    void throttle("slow", 0, slow);
    void throttle("quick", 0, quick);
    await vi.runAllTimersAsync();
  }
  expect([slow.mock.calls.length, quick.mock.calls.length]).toEqual([1, 2]);
});
