import { expect, test } from "vitest";

const modules = Object.keys(import.meta.glob("./**/*.{ts,tsx}"));

// On macOS and Windows, "./Name" would find name.ts before Name.tsx.
test("no two modules differ only in case and extension", () => {
  const imported = modules.map((path) => path.toLowerCase().replace(/\.tsx?$/, ""));
  expect(imported).toContain("./main");
  expect(imported.filter((path, index) => imported.indexOf(path) !== index)).toEqual([]);
});
