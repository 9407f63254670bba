import type { LaunchEdit, LaunchForm, Mode } from "@/backend";

export interface Variable {
  name: string;
  /** Null where the value is a setting. */
  value: string | null;
  isSecret: boolean;
}

export interface LaunchDraft {
  args: string[];
  variables: Variable[];
  cwd: string;
  mode: Mode;
}

export function draftOf({ args, variables, cwd }: LaunchForm, mode: Mode): LaunchDraft {
  const rows = Object.entries(variables).map(([name, value]) => ({
    name,
    value: value ?? null,
    isSecret: false,
  }));
  return { args, variables: rows, cwd, mode };
}

/** The variables, without the rows that were added and left blank. */
export const filledIn = ({ variables }: LaunchDraft) =>
  variables.map((row) => ({ ...row, name: row.name.trim() })).filter(({ name, value }) => name || value);

/** Only what differs from `saved`, or null if nothing does. */
export function editOf(name: string, saved: LaunchDraft, draft: LaunchDraft): LaunchEdit | null {
  const rows = filledIn(draft);
  const before = new Map(saved.variables.map((row) => [row.name, row.value]));
  const changed = rows.filter(
    (row) => row.value !== null && (row.isSecret || before.get(row.name) !== row.value),
  );
  const removed = saved.variables.filter((old) => rows.every((row) => row.name !== old.name));
  const pairs = (chosen: Variable[]) => Object.fromEntries(chosen.map((row) => [row.name, row.value ?? ""]));
  const edit = {
    args: JSON.stringify(draft.args) === JSON.stringify(saved.args) ? null : draft.args,
    cwd: draft.cwd === saved.cwd ? null : draft.cwd,
    unconfined: draft.mode === saved.mode ? null : draft.mode === "host",
  };
  if (changed.length + removed.length === 0 && Object.values(edit).every((part) => part === null))
    return null;
  return {
    name,
    ...edit,
    variables: {
      ...Object.fromEntries(removed.map((row) => [row.name, null])),
      ...pairs(changed.filter((row) => !row.isSecret)),
    },
    secrets: pairs(changed.filter((row) => row.isSecret)),
  };
}
