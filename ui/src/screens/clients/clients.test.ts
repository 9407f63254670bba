import { expect, test } from "vitest";
import { entryText } from "@/clients/entry";
import { hasPlugin, hasTool, NEW_PROFILE, withPlugin, withTool } from "./profile";

test("leaving out one of every plugin names the others", () => {
  expect(hasPlugin(NEW_PROFILE, "a")).toBe(true);
  const profile = withPlugin(NEW_PROFILE, ["a", "b"], "a", false);
  expect(profile.plugins).toEqual(["b"]);
  expect(hasPlugin(profile, "a")).toBe(false);
});

test("a tool is hidden and shown again, whatever its plugin is named", () => {
  const hidden = withTool(NEW_PROFILE, "constructor", "echo", false);
  expect(hidden.hidden_tools).toEqual({ constructor: ["echo"] });
  expect(hasTool(hidden, "constructor", "echo")).toBe(false);
  expect(hasTool(withTool(hidden, "constructor", "echo", true), "constructor", "echo")).toBe(true);
});

test("a list of only tools stays one", () => {
  const profile = { ...NEW_PROFILE, only_tools: { a: ["x"] }, hidden_tools: { a: ["y"] } };
  const changed = withTool(withTool(profile, "a", "y", true), "a", "x", false);
  expect([changed.only_tools, changed.hidden_tools]).toEqual([{ a: ["y"] }, { a: [] }]);
  expect(hasTool(changed, "a", "new")).toBe(false);
});

test("an entry is JSON that keeps its values", () => {
  const plugyard = { command: 'C:\\My "apps"', args: ["a,\n  b", "connect"], headers: { A: "b" } };
  expect(JSON.parse(entryText(plugyard))).toEqual({ mcpServers: { plugyard } });
});
