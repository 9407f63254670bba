import { useEffect, useState } from "react";
import type { ApiError, Step } from "./api.generated";
import { call, type Method, type Params, type Reply, toApiError } from "./call";

interface State {
  /** The method in flight. */
  running: Method | null;
  steps: Step[];
  error: ApiError | null;
}

export interface Task extends State {
  /** With `onError`, a failure goes there instead of into `error`. */
  run: <M extends Method>(
    method: M,
    params: Params<M>,
    onReply?: (reply: Reply<M>) => void,
    onError?: (error: ApiError) => void,
  ) => void;
  /** Runs the last call again as it was, so that nothing has to be typed twice. */
  retry: () => void;
  /** Stops the call in flight and forgets the last error. */
  cancel: () => void;
}

const IDLE: State = { running: null, steps: [], error: null };

/** A step with a figure replaces its earlier reports. */
function kindOf(step: Step): string {
  if (typeof step === "string") return step;
  return "received" in step ? "downloading" : "copying";
}

function createRunner() {
  let state = IDLE;
  let controller: AbortController | undefined;
  let failed: (() => void) | undefined;
  const listeners = new Set<() => void>();
  const setState = (next: State) => {
    state = next;
    for (const listener of listeners) listener();
  };

  const run: Task["run"] = (method, params, onReply, onError) => {
    controller?.abort();
    controller = new AbortController();
    failed = undefined;
    const { signal } = controller;
    const onStep = (step: Step) => {
      if (signal.aborted) return;
      setState({ ...state, steps: [...state.steps.filter((seen) => kindOf(seen) !== kindOf(step)), step] });
    };
    setState({ ...IDLE, running: method });
    call(method, params, { signal, onStep }).then(
      (reply) => {
        if (signal.aborted) return;
        setState(IDLE);
        onReply?.(reply);
      },
      (thrown) => {
        if (signal.aborted) return;
        if (onError) {
          setState(IDLE);
          return onError(toApiError(thrown));
        }
        failed = () => run(method, params, onReply);
        setState({ ...IDLE, error: toApiError(thrown) });
      },
    );
  };
  const cancel = () => {
    controller?.abort();
    failed = undefined;
    setState(IDLE);
  };
  return {
    actions: { run, cancel, retry: () => failed?.() },
    read: () => state,
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

type Runner = ReturnType<typeof createRunner>;

function useRunner({ actions, read, subscribe }: Runner): Task {
  // Not `useSyncExternalStore`, which would show the task's end a render before what `onReply` sets.
  const [state, setState] = useState(read);
  useEffect(() => {
    setState(read());
    return subscribe(() => setState(read()));
  }, [read, subscribe]);
  return { ...state, ...actions };
}

/** One call at a time that the user asked for. Unlike a cached mutation, it keeps no secret once unmounted. */
export function useTask(): Task {
  const [runner] = useState(createRunner);
  const task = useRunner(runner);
  useEffect(() => runner.actions.cancel, [runner]);
  return task;
}

const lasting = new Map<string, Runner>();

/** A task that goes on when the user leaves the screen. Every use of one `key` shows the same task. */
export function useLastingTask(key: string): Task {
  const runner = lasting.get(key) ?? createRunner();
  lasting.set(key, runner);
  return useRunner(runner);
}
