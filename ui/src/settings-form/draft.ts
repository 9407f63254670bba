import type { SettingChanges, SettingView } from "@/backend";

export type Edit =
  | { kind: "values"; values: string[] }
  | { kind: "secret"; secret: string; wasPlain?: boolean }
  | { kind: "environment" }
  | { kind: "clear" };

/** What the user has changed, by setting. A setting that is absent stays as it is. */
export type Draft = ReadonlyMap<string, Edit>;

export function withEdit(draft: Draft, key: string, edit: Edit | null): Draft {
  const next = new Map(draft);
  if (edit) next.set(key, edit);
  else next.delete(key);
  return next;
}

export function toChanges(draft: Draft): SettingChanges {
  const values = new Map<string, string[]>();
  const secrets = new Map<string, string>();
  const fromEnvironment: string[] = [];
  for (const [key, edit] of draft) {
    if (edit.kind === "values") values.set(key, edit.values.filter(Boolean));
    else if (edit.kind === "clear") values.set(key, []);
    else if (edit.kind === "secret") secrets.set(key, edit.secret);
    else fromEnvironment.push(key);
  }
  const madeSecret = [...draft]
    .filter(([, edit]) => edit.kind === "secret" && edit.wasPlain)
    .map(([key]) => key);
  return {
    values: Object.fromEntries(values),
    secrets: Object.fromEntries(secrets),
    from_environment: fromEnvironment,
    ...(madeSecret.length > 0 && { make_secret: madeSecret }),
  };
}

/** Whether the plugin would still lack this setting. */
export function isMissing(setting: SettingView, edit: Edit | undefined): boolean {
  if (!setting.required || setting.default.length > 0) return false;
  if (!edit) return !setting.is_set;
  if (edit.kind === "secret") return edit.secret === "";
  return edit.kind === "clear" || (edit.kind === "values" && !edit.values.some(Boolean));
}
