// The descriptions of the built-in plugins, which are Plugyard's own words.

export const builtIns = {
  "Search arXiv, read its papers and follow their citations": "搜索 arXiv，阅读论文并追踪引用",
  "Search, read and edit Jira issues and Confluence pages in Atlassian Cloud":
    "搜索、阅读和编辑 Atlassian Cloud 中的 Jira 事务与 Confluence 页面",
  "Search and read the documentation of Amazon Web Services, with no account":
    "搜索和阅读 AWS 文档，无需账号",
  "Search the web, news, images, videos and places": "搜索网页、新闻、图片、视频和地点",
  "Inspect a page's console, requests and performance in a hidden browser with an empty profile":
    "在不含个人数据的后台浏览器中检查页面的控制台、请求和性能",
  "Browse the tables of one ClickHouse server and run read-only queries":
    "浏览一台 ClickHouse 服务器上的表，并运行只读查询",
  "Search Cloudflare's developer documentation": "搜索 Cloudflare 开发者文档",
  "Look up current documentation and code samples for a programming library":
    "查询编程库的最新文档和代码示例",
  "Read generated guides to public GitHub repositories and ask about their code":
    "阅读为 GitHub 公开仓库生成的指南，并就其代码提问",
  "Query CSV, Parquet, JSON and DuckDB files with SQL, without changing them":
    "用 SQL 查询 CSV、Parquet、JSON 和 DuckDB 文件，不作修改",
  "A server for trying out MCP, with a sample of every kind of tool":
    "用于试用 MCP 的服务器，每类工具都有示例",
  "Fetch a web page and turn it into text that a model can read": "抓取网页，并转换成模型可读的文本",
  "Read, search and edit files in the folders that you choose": "读取、搜索和编辑你所选文件夹中的文件",
  "Status, diffs, history, branches and commits in one Git repository":
    "处理一个 Git 仓库的状态、差异、历史、分支和提交",
  "Search code and work with repositories, issues and pull requests": "搜索代码，处理仓库、议题和拉取请求",
  "Find models, data sets, papers and apps on the Hugging Face Hub":
    "在 Hugging Face Hub 上查找模型、数据集、论文和应用",
  "Find, create and update issues and projects in Linear": "查找、创建和更新 Linear 中的议题与项目",
  "Turn PDF, Word, Excel and PowerPoint files into Markdown":
    "把 PDF、Word、Excel 和 PowerPoint 文件转换成 Markdown",
  "A knowledge graph that your AI clients share, kept between conversations":
    "供各个 AI 客户端共用的知识图谱，跨对话保留",
  "Search and read Microsoft's documentation and code samples": "搜索和阅读 Microsoft 的文档与代码示例",
  "Query Postgres databases on Neon and look after their branches":
    "查询 Neon 上的 Postgres 数据库，并管理其分支",
  "Search, read and edit the pages and databases of a Notion workspace":
    "搜索、阅读和编辑 Notion 工作区中的页面与数据库",
  "Ask questions and get answers researched on the web, with their sources":
    "提出问题，获得联网检索后的回答及其来源",
  "Open pages, click, fill in forms and take screenshots in a hidden browser with an empty profile":
    "在不含个人数据的后台浏览器中打开页面、点击、填写表单和截图",
  "Read and change the keys, streams and search indexes of one Redis server":
    "读取和修改一台 Redis 服务器上的键、流和搜索索引",
  "Look into the errors, traces and releases that Sentry has recorded": "查看 Sentry 记录的错误、追踪和版本",
  "A scratch pad on which a model works through a problem in steps that it can revise":
    "供模型分步思考问题的草稿本，每一步都可以修改",
  "Work with the customers, payments and subscriptions of a Stripe account":
    "处理 Stripe 账号中的客户、付款和订阅",
  "Query the Postgres database of one Supabase project and read its logs":
    "查询一个 Supabase 项目的 Postgres 数据库，并读取其日志",
  "Search the web, pull the text out of pages and crawl sites": "搜索网页、提取页面文本并爬取网站",
  "The current time anywhere, and conversion between time zones": "查询各地当前时间，并在时区之间换算",
};
