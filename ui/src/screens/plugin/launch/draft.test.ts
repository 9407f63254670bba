import { expect, test } from "vitest";
import { draftOf, editOf } from "./draft";

const saved = draftOf({ args: ["a"], variables: { OLD: "1", SETTING: null }, cwd: "/data" }, "confined");

test("an untouched form, or a blank new row, is no edit", () => {
  const variables = [...saved.variables, { name: " ", value: "", isSecret: false }];
  expect(editOf("notes", saved, { ...saved, variables })).toBeNull();
});

test("an edit holds only what differs, with secrets apart", () => {
  const variables = [
    { name: "SETTING", value: null, isSecret: false },
    { name: "RENAMED", value: "1", isSecret: false },
    { name: "PIN", value: "1234", isSecret: true },
  ];
  expect(editOf("notes", saved, { ...saved, variables, mode: "host" })).toEqual({
    name: "notes",
    args: null,
    cwd: null,
    unconfined: true,
    variables: { OLD: null, RENAMED: "1" },
    secrets: { PIN: "1234" },
  });
});
