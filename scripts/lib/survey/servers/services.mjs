// Servers for a web service, pointed at a mock that wants their secret.

import { httpMock, MOCK_URL } from "../mocks.mjs";
import { cluster } from "./cluster.mjs";
import { npx, uvx } from "./entries.mjs";

const TOKEN = "survey-token-4f9a1c7e2b6d8035";
const issue = { id: "1", key: "TEA-1", fields: { summary: "Order more sencha", status: { name: "Open" } } };

export default [
  {
    name: "atlassian",
    entry: uvx("mcp-atlassian", {
      JIRA_URL: MOCK_URL,
      JIRA_USERNAME: "user@example.test",
      JIRA_API_TOKEN: TOKEN,
    }),
    changes: "The mock's URL and login; Jira only",
    mock: httpMock(
      {
        "GET /rest/api/2/myself": { name: "user" },
        "GET /rest/api/2/field": [],
        "GET /rest/api/2/issue/TEA-1": issue,
        "GET /rest/api/2/issue/TEA-1/comment": { comments: [] },
        "POST /rest/api/2/issue/TEA-1/comment": ({ body }) => ({ id: "7", ...JSON.parse(body) }),
      },
      { token: btoa(`user@example.test:${TOKEN}`) },
    ),
    async work(session) {
      await session.call("jira_get_issue", { issue_key: "TEA-1" }, /sencha/);
      await session.call("jira_add_comment", { issue_key: "TEA-1", body: `From ${session.name}` }, /From/);
    },
  },
  {
    name: "kubernetes",
    entry: npx("mcp-server-kubernetes"),
    programs: ["kubernetes-client"],
    ...cluster,
    async work(session) {
      await session.call("kubectl_get", { resourceType: "pods" }, /web-1/);
      await session.call("kubectl_context", { operation: "get" }, /staging/);
    },
  },
  {
    name: "notion",
    entry: npx("-y @notionhq/notion-mcp-server", { NOTION_TOKEN: TOKEN, BASE_URL: MOCK_URL }),
    changes: "A token; `BASE_URL` for the mock",
    mock: httpMock(
      { "POST /v1/search": { results: [{ object: "page", id: "tea-notes" }] } },
      { token: TOKEN },
    ),
    work: (session) => session.call("API-post-search", { query: session.name }, /tea-notes/),
  },
  {
    name: "gitlab",
    entry: npx("-y @zereight/mcp-gitlab@latest", {
      GITLAB_PERSONAL_ACCESS_TOKEN: TOKEN,
      GITLAB_API_URL: `${MOCK_URL}/api/v4`,
    }),
    changes: "The mock's URL and token",
    mock: httpMock(
      {
        "GET /api/v4/projects/1/repository/tree": [
          { id: "a", name: "tea.md", type: "blob", path: "tea.md", mode: "100644" },
        ],
      },
      { token: TOKEN },
    ),
    work: (session) => session.call("get_repository_tree", { project_id: "1" }, /tea.md/),
  },
  {
    name: "context7",
    entry: npx(`-y @upstash/context7-mcp --api-key ctx7sk-${TOKEN}`, { CONTEXT7_API_URL: MOCK_URL }),
    changes: "A key; `CONTEXT7_API_URL` for the mock",
    mock: httpMock({ "GET /v2/context": "Steep for two minutes." }, { token: TOKEN }),
    work: (session) => session.call("query-docs", { libraryId: "/tea/docs", query: "brewing" }, /Steep/),
  },
  {
    name: "firecrawl",
    entry: npx("-y firecrawl-mcp", { FIRECRAWL_API_KEY: TOKEN, FIRECRAWL_API_URL: MOCK_URL }),
    changes: "A key; `FIRECRAWL_API_URL` for the mock",
    mock: httpMock(
      { "POST /v2/scrape": { success: true, data: { markdown: "# Tea shop" } } },
      { token: TOKEN },
    ),
    work: (session) => session.call("firecrawl_scrape", { url: MOCK_URL, formats: ["markdown"] }, /Tea shop/),
  },
];
