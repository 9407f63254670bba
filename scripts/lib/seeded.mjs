// Random choices that a seed repeats.

import { createHash } from "node:crypto";

/** Each list of `labels` gives its own sequence, so that one user's draws do not shift another's. */
export function seeded(...labels) {
  let draws = 0;
  const fraction = () =>
    createHash("sha256")
      .update(JSON.stringify([labels, draws++]))
      .digest()
      .readUInt32BE() /
    2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  const shuffled = (items) =>
    items
      .map((item) => [fraction(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return { fraction, below, shuffled, pick: (items) => items[below(items.length)] };
}
