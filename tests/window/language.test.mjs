import assert from "node:assert/strict";
import { test } from "node:test";
import { startBus } from "../support/keychain.mjs";
import { fixturePlugin } from "../support/plugins.mjs";
import { createWorld } from "../support/world.mjs";
import { openWindow } from "./support/desktop.mjs";
import { KEYS } from "./support/page.mjs";

/** One of the service's own sentences, which a plugin's text must not be taken for. */
const DESCRIPTION = "It is running.";

test("a Chinese system gets a Chinese window", async (t) => {
  const world = createWorld(t, { env: { LANG: "zh_CN.UTF-8" } });
  await startBus(world);
  const permissions = [{ network: "*" }, { read: "~/absent" }];
  const source = fixturePlugin(world, { description: DESCRIPTION, permissions });
  const page = await openWindow(world, [source]);

  await t.test(
    "the review has the service's warnings in Chinese, and the plugin's text as it is",
    async () => {
      await page.check("安装前审核");
      assert.equal(await page.language(), "zh-CN");
      assert.deepEqual(await page.texts('[aria-label="警告"] li'), [
        "它没有签名，无法确认作者是谁。",
        "它可以连接任意公网主机。",
      ]);
      await page.sees(DESCRIPTION);
      await page.click("安装");
      await page.click("打开插件");
    },
  );

  await t.test("an error has the window's next step, with a button that takes it", async () => {
    await page.check("MCP 协议版本");
    await world.json(["disable", "fixture"]);
    const { hint } = await world.fails("disabled", ["call", "fixture", "fail"]);
    assert.match(hint, /plugyard enable/);
    await page.click("工具");
    await page.click("fail");
    await page.click("运行工具");
    await page.check("fixture 已关闭。");
    assert.deepEqual(await page.texts("[role=alert] p"), ["请先开启 fixture，然后重试。"]);
    await page.click("开启");
    await page.sees("fixture 已对客户端可用");
  });

  await t.test("each main screen is accessible", async () => {
    const screens = {
      插件: "1 个插件",
      发现: "同时搜索 MCP Registry",
      客户端: "11 个工具",
      账号: "还没有账号",
      活动: "已关闭，自动启动已关闭。",
      设置: "该插件有权读取 ~/absent，但该路径不存在。",
    };
    for (const [screen, words] of Object.entries(screens)) {
      await page.click(screen);
      await page.check(words);
    }
  });
});

test("the preference outranks the system, switches live, and is known before the service answers", async (t) => {
  const world = createWorld(t);
  await startBus(world);
  const page = await openWindow(world);
  await page.click("Add plugin");
  await page.type("Source", `nothing-like-this${KEYS.enter}`);
  await page.sees("is neither a file nor a plugin");
  assert.doesNotMatch(await page.text(), /plugyard catalog/);

  await world.json(["desktop", "--language", "zh-CN"]);
  await page.sees("nothing-like-this 既不是文件");
  assert.equal(await page.language(), "zh-CN");

  const service = await world.servicePid();
  process.kill(service, "SIGSTOP");
  try {
    await page.send("POST", "/refresh", {});
    await page.sees("客户端");
  } finally {
    process.kill(service, "SIGCONT");
  }

  await world.json(["desktop", "--language", "system"]);
  await page.sees("Add your first plugin");
  assert.equal(await page.language(), "en");
});
