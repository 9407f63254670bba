import { useSyncExternalStore } from "react";
import type { ApiError } from "./api.generated";
import type { Method, Params, Reply } from "./call";

/** How a change ended after the screen that asked for it had closed. */
export type Unseen<M extends Method = Method> = { id: number; method: M; params: Params<M> } & (
  | { error: ApiError; reply?: undefined }
  | { error?: undefined; reply: Reply<M> }
);

let all: Unseen[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function set(next: Unseen[]) {
  all = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function reportUnseen<M extends Method>(
  method: M,
  params: Params<M>,
  outcome: { error: ApiError } | { reply: Reply<M> },
) {
  set([...all, { id: ++lastId, method, params, ...outcome }]);
}

/** Its parameters may hold a secret, so call this as soon as nothing is left to do. */
export function dismissUnseen({ id }: Unseen) {
  set(all.filter((unseen) => unseen.id !== id));
}

export function useUnseen(): Unseen[] {
  return useSyncExternalStore(subscribe, () => all);
}
