// The survey's own rules: what it masks, and when it fails.

import assert from "node:assert/strict";
import { test } from "node:test";
import { firstDifference, masksFor } from "../../scripts/lib/survey/compare.mjs";
import { summary, VERDICTS } from "../../scripts/lib/survey/report.mjs";

const run = (...values) => ({ steps: values.map((value, index) => ({ what: `step ${index}`, value })) });

test("only what differs between two direct runs is masked", () => {
  const direct = run("at 2025-01-01T10:00:00", "by user");
  const masks = masksFor({ varies: [/by \w+/g] }, direct, run("at 2025-01-01T10:00:09", "by user"));
  assert.equal(firstDifference(direct, run("at 2025-01-01T10:05:00", "by user"), masks), null);
  assert.equal(firstDifference(direct, run("at 2025-01-01T10:05:00", "by root"), masks).index, 1);
});

test("a missing step is a difference, and the order of keys is none", () => {
  assert.equal(firstDifference(run("saved", { file: "text" }), run("saved")).what, "step 1");
  assert.equal(firstDifference(run({ a: 1, b: 2 }), run({ b: 2, a: 1 })), null);
});

test("the survey passes with 90% the same and a cure for each of the others", () => {
  const faultsOf = (counts) => {
    const rows = Object.entries(counts).flatMap(([key, count]) =>
      Array(count).fill({ verdict: VERDICTS[key] }),
    );
    return summary(rows).faults.join();
  };
  assert.equal(faultsOf({ same: 27, cured: 3, broken: 5 }), "");
  assert.match(faultsOf({ same: 26, cured: 3 }), /under 90%/);
  assert.match(faultsOf({ same: 99, silent: 1 }), /differs silently/);
  assert.match(faultsOf({ same: 99, uncured: 1 }), /does not cure/);
  assert.match(faultsOf({ broken: 2 }), /no server works/);
});
