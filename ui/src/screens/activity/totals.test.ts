import { expect, test } from "vitest";
import { totalOf } from "./totals";

test("the mean of a span is that of its calls, not of its buckets", () => {
  const quiet = { start: "", calls: 0, errors: 0, mean_ms: null };
  const buckets = [
    quiet,
    { ...quiet, calls: 9, errors: 2, mean_ms: 10 },
    { ...quiet, calls: 1, mean_ms: 110 },
  ];
  expect(totalOf(buckets)).toEqual({ calls: 10, errors: 2, mean_ms: 20 });
  expect(totalOf([quiet]).mean_ms).toBeNull();
});
