import { beforeEach, describe, expect, test } from "vitest";
import type { KnownMessage } from "@/backend";
import { setLanguage, t } from "@/i18n";
import * as english from "@/i18n/en";
import * as chinese from "@/i18n/zh-CN";
import { formatDuration, formatList } from "./format";
import { buttonOf, detailsOf, headlineOf, say } from "./message";
import { descriptionOf } from "./names";

const known = (id: string, args: KnownMessage["args"]): KnownMessage => ({ id, args, english: "As stored." });
const enable = known("next_enable", { plugin: "notes" });

describe("in English", () => {
  beforeEach(() => setLanguage("en", english));

  test("a message is as the service worded it, unless it has a wording for the window", () => {
    expect(say(known("did_you_mean", { name: "a" }))).toBe("As stored.");
    expect([say(enable), buttonOf(enable)]).toEqual(["Switch `notes` on, then try again.", "Switch on"]);
    expect(buttonOf(known("next_try_again", {}))).toBeNull();
  });

  test("plain text is shown whole", () => {
    expect([headlineOf("It died.\none"), detailsOf("It died.\none")]).toEqual(["It died.\none", []]);
  });

  test("the window's own numbers are grouped only where they ask to be, and hidden characters show", () => {
    expect(t("plugin_running_as", { pid: 12345 })).toBe("1 running, with id 12345");
    expect([1, 12345].map((count) => t("log_view_lines", { count }))).toEqual(["1 line", "12,345 lines"]);
    expect(t("plan_author", { author: "a\u202e{$b}" })).toBe("by a‹U+202E›{$b}");
  });
});

describe("in Chinese", () => {
  beforeEach(() => setLanguage("zh-CN", chinese));

  test("numbers, lists, nested messages and details are worded too", () => {
    const name = [12345, "{$name}", known("next_try_again", {})];
    const message = { ...known("did_you_mean", { name }), details: [enable, "output"] };
    expect(headlineOf(message)).toBe("是不是想输入 `12345、{$name}、请重试。`？");
    expect(say(message)).toBe(`${headlineOf(message)}\n请先开启 \`notes\`，然后重试。\noutput`);
    expect(say(known("did_you_mean", { name: 12345 }))).toBe("是不是想输入 `12345`？");
  });

  test("a stored message that no catalog can word stays in English", () => {
    for (const stored of [known("no_longer_known", {}), known("did_you_mean", { renamed: "x" })])
      expect(say(stored)).toBe("As stored.");
  });

  test("a description is translated only if it is that built-in plugin's own", () => {
    const description = "Search the web, news, images, videos and places";
    const search = { name: "brave-search", description, signature: "built-in" } as const;
    expect(descriptionOf(search)).toBe("搜索网页、新闻、图片、视频和地点");
    expect(descriptionOf({ ...search, signature: "unsigned" })).toBe(description);
    expect(descriptionOf({ ...search, name: "git" })).toBe(description);
  });

  test("lists and units follow the language", () => {
    expect([formatList(["Zed", "Cursor"]), formatDuration(1500)]).toEqual(["Zed、Cursor", "1.5 秒"]);
  });
});
