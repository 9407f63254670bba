import { Channel, invoke } from "@tauri-apps/api/core";
import type { ApiError, Methods, Step } from "./api.generated";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Reply<M extends Method> = Methods[M]["reply"];

interface Options {
  signal?: AbortSignal;
  onStep?: (step: Step) => void;
}

/** Calls the service. It only ever rejects with an `ApiError`. */
export async function call<M extends Method>(
  method: M,
  params: Params<M>,
  { signal, onStep }: Options = {},
): Promise<Reply<M>> {
  const steps = new Channel<Step>(onStep);
  const cancel = () => void invoke("cancel", { id: steps.id });
  signal?.addEventListener("abort", cancel);
  try {
    return await invoke<Reply<M>>("call", { method, params, steps });
  } catch (thrown) {
    throw toApiError(thrown);
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** Tauri's own failures are plain strings. */
export function toApiError(thrown: unknown): ApiError {
  const fromService = typeof thrown === "object" && thrown !== null && "code" in thrown && "hint" in thrown;
  return fromService ? (thrown as ApiError) : { code: "internal", message: String(thrown), hint: "" };
}
