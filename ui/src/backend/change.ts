import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import type { ApiError } from "./api.generated";
import { call, type Params, type Reply } from "./call";

type RightsMethod = "plugin.allow" | "plugin.revoke" | "blocked.decide";

export type RightsChange<M extends RightsMethod> = UseMutationResult<Reply<M>, ApiError, Params<M>>;

/** A change of rights. Unlike a task it always runs to its end: its own event takes its button off the screen. */
export function useChange<M extends RightsMethod>(method: M): RightsChange<M> {
  return useMutation({ networkMode: "always", mutationFn: (params: Params<M>) => call(method, params) });
}
