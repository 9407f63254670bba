// Which requests the user has had on the screen. Only the others pop up.

import { useLayoutEffect, useSyncExternalStore } from "react";
import { createStore } from "@/store";

const store = createStore<ReadonlySet<string>>(new Set());

function replace(keys: string[]) {
  const seen = store.read();
  if (keys.length !== seen.size || keys.some((key) => !seen.has(key))) store.write(new Set(keys));
}

export function markSeen(keys: string[]) {
  replace([...new Set([...store.read(), ...keys])]);
}

/** For a screen that shows these requests itself. It acts before the paint, so none flashes up. */
export function useMarkSeen(keys: string[]) {
  const current = useSyncExternalStore(store.subscribe, store.read);
  useLayoutEffect(() => {
    if (keys.some((key) => !current.has(key))) markSeen(keys);
  });
}

/** `listed` are the keys of all requests. One that has gone is forgotten, so it pops up if it comes again. */
export function useSeen(listed: string[]): ReadonlySet<string> {
  useLayoutEffect(() => replace([...store.read()].filter((key) => listed.includes(key))));
  return useSyncExternalStore(store.subscribe, store.read);
}
