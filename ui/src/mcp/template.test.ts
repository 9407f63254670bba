import { expect, test } from "vitest";
import { expand, variablesOf } from "./template";

test.each([
  ["notes://{folder}/{id}", "notes://a%2Fb%20c/7"],
  ["file:///{+folder}", "file:///a/b%20c"],
  ["x:{/folder,id}{.id}{#folder}", "x:/a%2Fb%20c/7.7#a/b%20c"],
  ["x:{?id,absent,folder:1}{&id*}", "x:?id=7&folder=a&id=7"],
  ["x:{?absent}{constructor}", "x:"],
])("%s is expanded", (template, uri) => {
  expect(expand(template, { folder: "a/b c", id: "7" })).toBe(uri);
});

test("a template asks once for each variable, and its query is optional", () => {
  expect(variablesOf("x://{host}/{+path}{?host,page}")).toEqual([
    { name: "host", required: true },
    { name: "path", required: true },
    { name: "page", required: false },
  ]);
});
