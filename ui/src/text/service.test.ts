import { beforeEach, describe, expect, test } from "vitest";
import { setLanguage, t } from "@/i18n";
import * as english from "@/i18n/en";
import { serviceWords } from "@/i18n/sentences";
import * as chinese from "@/i18n/zh-CN";
import { formatDuration, formatList } from "./format";
import { addServiceWords, advise, explain, explainWarning, say } from "./service";

addServiceWords("zh-CN", serviceWords);

describe("in English", () => {
  beforeEach(() => setLanguage("en", english));

  test("an error keeps its words, but for a command that the window has a button for", () => {
    const error = { code: "disabled", message: "`a` is switched off.", hint: "Ask again." } as const;
    expect(explain(error)).toEqual({ message: error.message, hint: error.hint });
    expect(explain({ ...error, hint: "Run `plugyard enable a`." }).hint).toBe(t("next_step_disabled"));
    expect(advise("Install it. Then run `plugyard doctor`.", "Check again.")).toBe(
      "Install it. Check again.",
    );
    expect(advise("Run `plugyard service stop`.", "unused")).toBe("Run `plugyard service stop`.");
  });

  test("an administrator's text is left alone", () => {
    const hint = "Run `plugyard doctor` and mail us.";
    expect(explain({ code: "policy", message: "No.", hint }).hint).toBe(hint);
  });
});

describe("in Chinese", () => {
  beforeEach(() => setLanguage("zh-CN", chinese));

  test.each([
    ["Version 1.2.0 is available.", "有新版本 1.2.0 可用。"],
    ["New right: Read and change ~/a.b.", "新增权限：读写 ~/a.b。"],
    [
      "The manifest uses $\u007bA} without declaring it, so it has become a setting.",
      "清单使用了未声明的 $\u007bA}，因此它成为一项设置。",
    ],
    [
      "`a` ended (exit status: 3). It keeps failing, so it is no longer restarted.\nTry again.",
      "`a` 已退出（exit status: 3）。由于反复失败，已不再重启。\nTry again.",
    ],
    ["plugin.yaml:2:1: the key `name` is missing", "plugin.yaml:2:1：缺少字段 `name`"],
    ["Skills are instructions for a client, not MCP servers.", "Skill 是给客户端的指令，不是 MCP 服务器。"],
  ])("%s", (sentence, translation) => expect(say(sentence)).toBe(translation));

  test("what a plugin chose is never translated, and what is not known stays whole", () => {
    expect(say("Its own name changes from remote to nobody.")).toBe("它自身的名称从 remote 变为 nobody。");
    expect(say("It wants to reach $& {host}.")).toBe("它想要连接 $& {host}。");
    for (const text of ["`a` did something new.", "It says: so. Try again.", "The key is lost.", "Read it."])
      expect(say(text)).toBe(text);
  });

  test("an error is named by its code, and loses nothing that has no translation", () => {
    expect(explain({ code: "download-failed", message: "Odd.\noutput", hint: "Do this." })).toEqual({
      message: "下载失败\noutput",
      detail: "Odd. Do this.",
      hint: t("next_step_download-failed"),
    });
    const locked = { message: "The vault is locked.", hint: "Unlock it with `plugyard unlock`." };
    expect(explain({ code: "vault-locked", ...locked })).toEqual({
      message: "保险库已锁定",
      detail: "",
      hint: t("next_step_vault-locked"),
    });
  });

  test("a warning that has no translation is named by its code", () => {
    expect(explainWarning({ code: "shell", message: "Odd." })).toEqual({
      message: "它会运行 shell。",
      detail: "Odd.",
    });
  });

  test("lists and units follow the language", () => {
    expect([formatList(["Zed", "Cursor"]), formatDuration(1500)]).toEqual(["Zed、Cursor", "1.5 秒"]);
  });
});

test("the open project and a refusal are in Chinese too", () => {
  setLanguage("zh-CN", chinese);
  expect(
    say("Allowed in /code/app: Read and change .git/config in the project that your AI client has open."),
  ).toBe("已在项目 /code/app 中允许：读写你的 AI 客户端当前打开的项目中的 .git/config。");
  expect(say("Revoked: Read the project that your AI client has open.")).toBe(
    "已收回：读取你的 AI 客户端当前打开的项目。",
  );
  expect(say("Blocked it from reading /notes/a.txt.")).toBe("已阻止它读取 /notes/a.txt。");
});
