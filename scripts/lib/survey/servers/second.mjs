// The second set, whose scenarios were written against the servers alone.

import { httpMock, MOCK_URL, postgres, shopPage } from "../mocks.mjs";
import { cluster } from "./cluster.mjs";
import { CHROMIUM, npx, uvx } from "./entries.mjs";
import { emptyWorkbook } from "./workbook.mjs";

const TOKEN = "survey-token-90d3b7a15c2e6f48";
const listTeas = {
  operationId: "listTeas",
  summary: "List teas",
  responses: { 200: { description: "Teas" } },
};
const openApi = {
  openapi: "3.0.0",
  info: { title: "Teas", version: "1" },
  paths: { "/teas": { get: listTeas } },
};

export default [
  {
    name: "memory-bank",
    entry: npx("-y @allpepper/memory-bank-mcp", { MEMORY_BANK_ROOT: "{home}/Documents/bank" }),
    changes: "The folder is `~/Documents/bank`",
    work: (session) =>
      session.call(
        "memory_bank_write",
        { projectName: session.name, fileName: "a.md", content: "Tea" },
        /success/,
      ),
    afterRestart: (session) =>
      session.call("memory_bank_read", { projectName: "alpha", fileName: "a.md" }, /Tea/),
  },
  {
    name: "git-cyanheads",
    entry: npx("@cyanheads/git-mcp-server@latest", {
      MCP_TRANSPORT_TYPE: "stdio",
      MCP_LOG_LEVEL: "info",
      GIT_BASE_DIR: "{home}/code/",
    }),
    changes: "The folder is `~/code`; without the author's identity, log folder and signing",
    // A commit's time, and its short id
    varies: [/\b\d{10}\b/g, /\b[0-9a-f]{7}\b/g],
    async work(session) {
      session.write({ "notes.txt": session.name });
      await session.call("git_set_working_dir", { path: session.project }, /success/);
      await session.call("git_add", { paths: ["notes.txt"] }, /notes.txt/);
      await session.call("git_commit", { message: "Add notes" }, /Survey User/);
    },
    afterRestart: (session) => session.call("git_log", { path: session.project }, /Add notes/),
  },
  {
    name: "excel-negokaz",
    entry: npx("--yes @negokaz/excel-mcp-server", { EXCEL_MCP_PAGING_CELLS_LIMIT: "4000" }),
    projectFiles: () => ({ "sales.xlsx": emptyWorkbook() }),
    async work(session) {
      const sheet = { fileAbsolutePath: session.path("sales.xlsx"), sheetName: "Sheet1" };
      await session.call(
        "excel_write_to_sheet",
        { ...sheet, newSheet: false, range: "A1:B1", values: [[session.name, 4]] },
        /Written/,
      );
    },
  },
  {
    name: "puppeteer",
    entry: npx("-y @modelcontextprotocol/server-puppeteer", {
      PUPPETEER_LAUNCH_OPTIONS: JSON.stringify({
        headless: true,
        executablePath: CHROMIUM,
        args: ["--no-sandbox"],
      }),
      ALLOW_DANGEROUS: "true",
    }),
    changes: "Variables for this computer's Chromium, headless and as root",
    mock: shopPage,
    async work(session) {
      await session.call("puppeteer_navigate", { url: MOCK_URL }, /Navigated/);
      await session.call("puppeteer_click", { selector: "button" }, /Clicked/);
      await session.call("puppeteer_evaluate", { script: "document.body.innerText" }, /Ordered/);
    },
  },
  {
    name: "openapi",
    entry: npx("-y @ivotoby/openapi-mcp-server", {
      API_BASE_URL: MOCK_URL,
      OPENAPI_SPEC_PATH: "{home}/Documents/openapi.json",
      API_HEADERS: `Authorization:Bearer ${TOKEN}`,
    }),
    changes: "The mock's URL and token, and a local specification",
    homeFiles: { "Documents/openapi.json": JSON.stringify(openApi) },
    mock: httpMock({ "GET /teas": ["sencha"] }, { token: TOKEN }),
    work: (session) => session.call("lst-teas", {}, /sencha/),
  },
  {
    name: "kubernetes-containers",
    entry: npx("-y kubernetes-mcp-server@latest"),
    ...cluster,
    work: (session) => session.call("pods_get", { name: "web-1" }, /Running/),
  },
  {
    name: "text-editor",
    entry: uvx("mcp-text-editor"),
    programs: ["python=3.13"],
    work: (session) =>
      session.call(
        "create_text_file",
        { file_path: session.path("notes.txt"), contents: session.name },
        /"ok"/,
      ),
    afterRestart: (session) =>
      session.call(
        "get_text_file_contents",
        { files: [{ file_path: session.path("notes.txt"), ranges: [{ start: 1 }] }] },
        /hash/,
      ),
  },
  {
    name: "alchemy",
    entry: uvx("--from mcp-alchemy --with psycopg2-binary mcp-alchemy", {
      DB_URL: "postgresql://tester:password@localhost/mydb",
    }),
    changes: "The database's URL; without the version and `--refresh-package`, which needs the network",
    mock: postgres,
    async work(session) {
      await session.call("execute_query", { query: `insert into teas values ('${session.name}')` }, /1 rows/);
      await session.call("execute_query", { query: "select name from teas" }, /alpha/);
    },
  },
  {
    name: "grafana",
    entry: uvx("mcp-grafana", { GRAFANA_URL: MOCK_URL, GRAFANA_SERVICE_ACCOUNT_TOKEN: TOKEN }),
    changes: "The mock's URL and token",
    mock: httpMock(
      { "GET /api/search": [{ uid: "a", title: "Tea sales", type: "dash-db" }] },
      { token: TOKEN },
    ),
    work: (session) => session.call("search_dashboards", { query: "tea" }, /Tea sales/),
  },
  {
    name: "code-review-graph",
    entry: uvx("code-review-graph serve"),
    changes: "Run by uvx, where the README installs it with pip",
    // Durations, times, and a search index that holds the scratch folder's name
    varies: [/(_s|age_seconds)\\?":[\d.e-]+/g, /\b\d{10}\.\d+/g, /X'[0-9a-f]+'/g],
    work: (session) => session.call("build_or_update_graph_tool", { full_rebuild: true }, /"ok"/),
    afterRestart: (session) => session.call("semantic_search_nodes_tool", { query: "total" }, /_total/),
  },
];
