import { useRef, useState } from "react";
import {
  type AdoptApproval,
  type AdoptedServer,
  type ApiError,
  type Approval,
  type Message,
  type Permission,
  type PluginSummary,
  type Skipped,
  useTask,
} from "@/backend";

/** What approving a review does. Each has its words under this key. */
export type Purpose = "install" | "adopt";

export type Outcome =
  | { kind: "waiting" | "running" | "stopped" }
  | { kind: "succeeded"; plugin: PluginSummary | null }
  /** Installed, but its entries are not rewired yet. */
  | { kind: "needs-sign-in" }
  | { kind: "failed"; error: ApiError | null; mayNeedPermissions: boolean; refused: Permission[] };

function outcomeOf({ outcome, plugin, error, may_need_rights, refused }: AdoptedServer): Outcome {
  if (outcome === "adopted") return { kind: "succeeded", plugin };
  return outcome === "failed"
    ? { kind: outcome, error, mayNeedPermissions: may_need_rights, refused }
    : { kind: outcome };
}

const isPending = ({ kind }: Outcome) => kind === "waiting" || kind === "running";

/** Approves a review's plugins one call at a time, so that each has its own progress and outcome. */
export function useOutcomes(purpose: Purpose) {
  const task = useTask();
  const [byName, setByName] = useState<ReadonlyMap<string, Outcome>>(new Map());
  const [remarks, setRemarks] = useState({ notes: [] as Message[], skipped: [] as Skipped[] });
  const record = (name: string, outcome: Outcome) => setByName((now) => new Map(now).set(name, outcome));

  // Each plugin has its own approval, so that going on later cannot pick up a revision that was not approved.
  const approvals = useRef(new Map<string, AdoptApproval>());

  const resume = ([name, ...rest]: string[]) => {
    const params = name === undefined ? undefined : approvals.current.get(name);
    if (name === undefined || !params) return;
    record(name, { kind: "running" });
    for (const later of rest) record(later, { kind: "waiting" });
    const settle = (outcome: Outcome) => {
      record(name, outcome);
      resume(rest);
    };
    const fail = (error: ApiError | null) =>
      settle({ kind: "failed", error, mayNeedPermissions: false, refused: [] });
    if (purpose === "install")
      return task.run(
        "plugin.install",
        params,
        ([plugin = null]) => settle({ kind: "succeeded", plugin }),
        fail,
      );
    task.run(
      "adopt.apply",
      params,
      ({ servers: [server], edits }) => {
        setRemarks((now) => ({
          notes: [...now.notes, ...edits.notes],
          skipped: [...now.skipped, ...edits.skipped],
        }));
        if (server) settle(outcomeOf(server));
        else fail(null);
      },
      fail,
    );
  };

  return {
    byName,
    remarks,
    isBusy: [...byName.values()].some(isPending),
    step: task.steps.at(-1),
    start(approval: Omit<Approval, "only">, names: string[]) {
      for (const name of names) approvals.current.set(name, { ...approval, only: [name], allow: [] });
      resume(names);
    },
    /** Repeats approvals that something else stood in the way of, such as a sign-in. */
    resume,
    /** Tries an adoption again, with what its server was refused. */
    allow(name: string, refused: Permission[]) {
      const approval = approvals.current.get(name);
      if (approval) approvals.current.set(name, { ...approval, allow: [...approval.allow, ...refused] });
      resume([name]);
    },
    stop() {
      task.cancel();
      for (const [name, outcome] of byName) if (isPending(outcome)) record(name, { kind: "stopped" });
    },
  };
}
