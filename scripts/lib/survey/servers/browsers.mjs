// Servers that read a page on loopback, two of them through this computer's Chromium.

import { MOCK_URL, shopPage } from "../mocks.mjs";
import { CHROMIUM, npx, uvx } from "./entries.mjs";

const COUNT_VISITS = "() => (localStorage.visits = Number(localStorage.visits ?? 0) + 1)";

export default [
  {
    name: "playwright",
    entry: npx(`@playwright/mcp@latest --headless --no-sandbox --executable-path ${CHROMIUM}`),
    changes: "Flags for this computer's Chromium, headless and as root",
    mock: shopPage,
    async work(session) {
      await session.call("browser_navigate", { url: MOCK_URL }, /Shop/);
      await session.call("browser_evaluate", { function: COUNT_VISITS }, /Result\n\d/);
      const said = await session.call("browser_take_screenshot", { type: "png" }, /\.png/);
      session.read(said.match(/\(([^()\s]+\.png)\)/)?.[1], /bytes/);
      await session.call("browser_close", {}, /close/);
    },
  },
  {
    name: "chrome-devtools",
    entry: npx(
      `-y chrome-devtools-mcp@latest --headless --isolated --chrome-arg=--no-sandbox --executablePath ${CHROMIUM}`,
    ),
    changes:
      "Flags for this computer's Chromium, headless and as root; `--isolated`, for two sessions at once",
    mock: shopPage,
    async work(session) {
      await session.call("navigate_page", { pageId: 1, url: MOCK_URL }, /Successfully/);
      await session.call("take_snapshot", { pageId: 1 }, /Tea shop/);
      await session.call("take_screenshot", { pageId: 1, filePath: session.path("shop.png") }, /Saved/);
    },
  },
  {
    name: "fetch",
    entry: uvx("mcp-server-fetch --allow-private-ips"),
    changes: "`--allow-private-ips`, for the mock",
    mock: shopPage,
    work: (session) => session.call("fetch", { url: MOCK_URL, raw: true }, /Green tea/),
  },
];
