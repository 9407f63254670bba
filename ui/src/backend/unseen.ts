import { useSyncExternalStore } from "react";
import { createStore } from "@/store";
import type { ApiError } from "./api.generated";
import type { Method, Params, Reply } from "./call";

/** How a change ended after the screen that asked for it had closed. */
export type Unseen<M extends Method = Method> = { id: number; method: M; params: Params<M> } & (
  | { error: ApiError; reply?: undefined }
  | { error?: undefined; reply: Reply<M> }
);

const store = createStore<Unseen[]>([]);
let lastId = 0;

export function reportUnseen<M extends Method>(
  method: M,
  params: Params<M>,
  outcome: { error: ApiError } | { reply: Reply<M> },
) {
  store.write([...store.read(), { id: ++lastId, method, params, ...outcome }]);
}

/** A change's parameters may hold a secret, so call this as soon as nothing is left to do. */
export function dismissUnseen({ id }: Unseen) {
  store.write(store.read().filter((unseen) => unseen.id !== id));
}

export function useUnseen(): Unseen[] {
  return useSyncExternalStore(store.subscribe, store.read);
}
