import { expect, test } from "vitest";
import type { SettingView } from "@/backend";
import { type Edit, isMissing, toChanges } from "./draft";

test("secrets travel apart from values, and empty rows are dropped", () => {
  const draft = new Map<string, Edit>([
    ["FOLDERS", { kind: "values", values: ["/a", "", "/b"] }],
    ["TOKEN", { kind: "secret", secret: "hush" }],
    ["OLD_TOKEN", { kind: "clear" }],
    ["REGION", { kind: "environment" }],
  ]);
  expect(toChanges(draft)).toEqual({
    values: { FOLDERS: ["/a", "/b"], OLD_TOKEN: [] },
    secrets: { TOKEN: "hush" },
    from_environment: ["REGION"],
  });
});

test("a required setting is missing until something gives it a value", () => {
  const setting: SettingView = {
    name: "A",
    description: null,
    type: "string",
    required: true,
    secret: false,
    multiple: false,
    default: [],
    choices: [],
    value: [],
    is_set: false,
    declared: true,
    can_be_secret: true,
    in_environment: false,
  };
  expect(isMissing(setting, undefined)).toBe(true);
  expect(isMissing(setting, { kind: "values", values: [""] })).toBe(true);
  expect(isMissing({ ...setting, is_set: true }, { kind: "clear" })).toBe(true);
  expect(isMissing(setting, { kind: "environment" })).toBe(false);
  expect(isMissing({ ...setting, default: ["x"] }, undefined)).toBe(false);
});
