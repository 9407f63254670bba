import { useEffect, useState } from "react";
import { createStore } from "@/store";
import type { ApiError, Step } from "./api.generated";
import { call, type Method, type Params, type Reply, toApiError } from "./call";
import { reportUnseen } from "./unseen";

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

/** These change nothing, or wait for the user, so they end with their screen. Every other call runs to its end. */
const ENDS_WITH_ITS_SCREEN: ReadonlySet<Method> = new Set<Method>([
  "plugin.allow_warnings",
  "account.begin",
  "account.finish",
  "account.paste",
  "account.prepare",
  "adopt.review",
  "import.review_again",
  "import.review_edit",
  "plugin.call",
  "plugin.prompt",
  "plugin.resource",
  "plugin.verify",
  "review.accept",
  "review.open",
  "review.revise",
  "update.check",
  "update.review",
]);

/** A step with a figure replaces its earlier reports. */
function kindOf(step: Step): string {
  if (typeof step === "string") return step;
  return "received" in step ? "downloading" : "copying";
}

function createRunner() {
  const { read, write: setState, subscribe } = createStore(IDLE);
  let current: { method: Method; controller: AbortController } | undefined;
  let failed: (() => void) | undefined;

  /** Stops following the call in flight. A change goes on, and its outcome is reported as unseen. */
  const leave = () => {
    if (current && ENDS_WITH_ITS_SCREEN.has(current.method)) current.controller.abort();
    current = undefined;
    failed = undefined;
    setState(IDLE);
  };
  const run: Task["run"] = (method, params, onReply, onError) => {
    leave();
    const own = { method, controller: new AbortController() };
    current = own;
    const { signal } = own.controller;
    const onStep = (step: Step) => {
      if (current !== own) return;
      const state = read();
      setState({ ...state, steps: [...state.steps.filter((seen) => kindOf(seen) !== kindOf(step)), step] });
    };
    setState({ ...IDLE, running: method });
    call(method, params, { signal, onStep }).then(
      (reply) => {
        if (signal.aborted) return;
        if (current !== own) return reportUnseen(method, params, { reply });
        setState(IDLE);
        onReply?.(reply);
      },
      (thrown) => {
        if (signal.aborted) return;
        if (current !== own) return reportUnseen(method, params, { error: toApiError(thrown) });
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
    current?.controller.abort();
    leave();
  };
  return { actions: { run, cancel, retry: () => failed?.() }, leave, read, subscribe };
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

/**
 * The latest call that the user asked for. A change is not lost when its screen closes or another call follows it.
 * Unlike a cached mutation, it keeps no secret once it has ended.
 */
export function useTask(): Task {
  const [runner] = useState(createRunner);
  const task = useRunner(runner);
  useEffect(() => runner.leave, [runner]);
  return task;
}

const lasting = new Map<string, Runner>();

/** A task that goes on when the user leaves the screen. Every use of one `key` shows the same task. */
export function useLastingTask(key: string): Task {
  const runner = lasting.get(key) ?? createRunner();
  lasting.set(key, runner);
  return useRunner(runner);
}
