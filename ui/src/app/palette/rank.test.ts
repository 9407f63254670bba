import { expect, test } from "vitest";
import { rank } from "./rank";

const commands = [
  { label: "Restart Git", keywords: "git restart", isMinor: true },
  { label: "Start GitHub", keywords: "github start", isMinor: true },
  { label: "GitHub", keywords: "github" },
  { label: "Git", keywords: "git" },
  { label: "设置", keywords: "settings" },
];
const labels = (typed: string) => rank(commands, typed).map(({ label }) => label);

test("a name finds the plugin before anything that would change it", () => {
  expect(labels("git")).toEqual(["Git", "GitHub", "Restart Git", "Start GitHub"]);
});

test("start comes before restart", () =>
  expect(labels("start git")).toEqual(["Start GitHub", "Restart Git"]));

test("English finds a Chinese label", () => expect(labels("sett")).toEqual(["设置"]));

test("with nothing typed, only the main commands show", () => {
  expect(labels(" ")).toEqual(["GitHub", "Git", "设置"]);
});
