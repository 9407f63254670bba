// Servers for a database in a file or on loopback.

import { postgres } from "../mocks.mjs";
import { npx, OLD_SDK, uvx } from "./entries.mjs";

export default [
  {
    name: "sqlite",
    entry: uvx(`${OLD_SDK.option} mcp-server-sqlite --db-path ./app.db`),
    changes: `The path is \`./app.db\`; ${OLD_SDK.change}`,
    async work(session) {
      await session.call("create_table", { query: "CREATE TABLE notes (text TEXT)" }, /created/);
      await session.call(
        "write_query",
        { query: `INSERT INTO notes VALUES ('${session.name}')` },
        /affected/,
      );
    },
    afterRestart: (session) =>
      session.call("read_query", { query: "SELECT * FROM notes" }, new RegExp(session.name)),
  },
  {
    name: "postgres",
    entry: npx("-y @modelcontextprotocol/server-postgres postgresql://tester@localhost/mydb"),
    changes: "A user name in the URL",
    mock: postgres,
    work: (session) => session.call("query", { sql: "select name from teas" }, /sencha/),
  },
  {
    name: "motherduck",
    entry: uvx("mcp-server-motherduck --db-path :memory: --read-write --allow-switch-databases"),
    async work(session) {
      const query = (sql, expected) => session.call("execute_query", { sql }, expected);
      await query("create table sales as from 'data/sales.csv'", /success": ?true/);
      await query("copy (select sum(amount) as total from sales) to 'total.csv'", /success": ?true/);
      await query("from sales", new RegExp(`${session.name} tea`));
    },
  },
  {
    name: "duckdb",
    entry: uvx(`${OLD_SDK.option} mcp-server-duckdb --db-path {home}/mcp-server-duckdb/data/data.db`),
    changes: `The home folder is spelled out, as it fails with \`~\`; ${OLD_SDK.change}`,
    work: (session) =>
      session.call("query", { query: `create table ${session.name} as from 'data/sales.csv'` }, /\(2,\)/),
    afterRestart: (session) => session.call("query", { query: "from alpha union all from beta" }, /beta tea/),
  },
];
