// Which requests the user has had on the screen. Only the others pop up.

import { useLayoutEffect, useSyncExternalStore } from "react";

let seen: ReadonlySet<string> = new Set();
const listeners = new Set<() => void>();

function replace(keys: string[]) {
  if (keys.length === seen.size && keys.every((key) => seen.has(key))) return;
  seen = new Set(keys);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function markSeen(keys: string[]) {
  replace([...new Set([...seen, ...keys])]);
}

/** For a screen that shows these requests itself. It acts before the paint, so none flashes up. */
export function useMarkSeen(keys: string[]) {
  const current = useSyncExternalStore(subscribe, () => seen);
  useLayoutEffect(() => {
    if (keys.some((key) => !current.has(key))) markSeen(keys);
  });
}

/** `listed` are the keys of all requests. One that has gone is forgotten, so it pops up if it comes again. */
export function useSeen(listed: string[]): ReadonlySet<string> {
  useLayoutEffect(() => replace([...seen].filter((key) => listed.includes(key))));
  return useSyncExternalStore(subscribe, () => seen);
}
