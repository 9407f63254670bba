import { expect, test } from "vitest";
import { openedBy } from "./pasted";

const files = (...paths: string[]) => paths.map((path) => ({ kind: "file", path }));

test("a list of file URIs is its files", () => {
  const list = "# copied\r\nfile:///a/caf%C3%A9%20b.yaml\r\nfile:///C:/c.yaml.minisig\r\n";
  expect(openedBy(list)).toEqual(files("/a/café b.yaml", "C:/c.yaml"));
});

test("a plain path is a file only when a file manager copied it", () => {
  expect(openedBy("/a/b.yaml", true)).toEqual(files("/a/b.yaml"));
  expect(openedBy("/a/b.yaml")).toEqual([]);
});

test("an install link goes to its consent", () => {
  const link = "plugyard://install?source=time";
  expect(openedBy(` ${link}\n`)).toEqual([{ kind: "link", link }]);
});

test.each(["hunter2", "https://example.com/a.yaml", "file://host/share", "file:///%", "file:///a\nb", ""])(
  "%j opens nothing by itself",
  (text) => expect(openedBy(text)).toEqual([]),
);
