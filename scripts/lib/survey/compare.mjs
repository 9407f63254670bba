// Compares the records of two runs.

import { isDeepStrictEqual } from "node:util";

/** What may differ from run to run in any server. A server adds its own patterns under `varies`. */
const VARYING = [
  // A date with a time of day
  /\d{4}-\d\d-\d\d[T ]\d\d[:-]\d\d[:-]\d\d([.,-]\d+)?/g,
  // A UUID
  /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g,
  // A commit's id
  /\b[0-9a-f]{40}\b/g,
];
const CONTEXT = 80;

/** Each step as JSON with sorted keys, whose order has no meaning. */
function textsOf({ steps }) {
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(byKey)) : value;
  const byKey = ([one], [other]) => (one < other ? -1 : 1);
  return steps.map(({ what, value }) => `${what}: ${JSON.stringify(value, sorted)}`);
}

/** The patterns whose matches really differ between two direct runs. Only those are ever masked. */
export function masksFor(server, one, other) {
  const matches = (run, pattern) => textsOf(run).join("\n").match(pattern);
  const differs = (pattern) => !isDeepStrictEqual(matches(one, pattern), matches(other, pattern));
  return [...(server.varies ?? []), ...VARYING].filter(differs);
}

/** The first step at which `actual` departs from `expected`, with the text around that place, or null. */
export function firstDifference(expected, actual, masks = []) {
  const mask = (text) => masks.reduce((masked, pattern) => masked.replaceAll(pattern, "<varies>"), text);
  const [ours, theirs] = [expected, actual].map((run) => textsOf(run).map(mask));
  for (let index = 0; index < Math.max(ours.length, theirs.length); index += 1) {
    const [one, other] = [ours[index] ?? "nothing", theirs[index] ?? "nothing"];
    if (one === other) continue;
    let at = 0;
    while (one[at] === other[at]) at += 1;
    const around = (text) => text.slice(Math.max(0, at - CONTEXT), at + 3 * CONTEXT);
    const { what } = expected.steps[index] ?? actual.steps[index];
    return { index, what, text: `${what}\n  expected: ${around(one)}\n  got:      ${around(other)}` };
  }
  return null;
}
