// Stand-ins for the services that servers talk to. A run has its own network, so their ports are fixed.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { start, stdoutOf } from "../../../tests/support/programs.mjs";
import { until } from "../../../tests/support/wait.mjs";
import { postgresFolder } from "../postgres.mjs";

const MOCK_PORT = 8700;
export const MOCK_URL = `http://127.0.0.1:${MOCK_PORT}`;

/**
 * An HTTP server with routes such as `"GET /issues"`. A route is a page, a JSON value, or a function from the
 * request's `body` and `headers` to either. With `token`, a request whose headers lack it gets 401.
 */
export function httpMock(routes, { token, port = MOCK_PORT } = {}) {
  return async ({ log, received }) => {
    const server = createServer(async (request, response) => {
      const { method, url, headers } = request;
      const body = await readText(request);
      const route = routes[`${method} ${url.split("?")[0]}`];
      const status =
        token && !JSON.stringify(headers).includes(token) ? 401 : route === undefined ? 404 : 200;
      log(`The mock answered ${method} ${url} with ${status}.`);
      if (status !== 200) return response.writeHead(status).end();
      if (method !== "GET") received(`${method} ${url} ${body}`);
      const answer = typeof route === "function" ? route({ body, headers }) : route;
      const isPage = typeof answer === "string";
      response.writeHead(200, { "content-type": isPage ? "text/html" : "application/json" });
      response.end(isPage ? answer : JSON.stringify(answer));
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
  };
}

/** A page with a button, which counts its visits in the browser's profile. */
export const shopPage = httpMock({
  "GET /": `<!doctype html><html lang="en"><title>Shop</title><link rel="icon" href="data:,">
<article><h1>Tea shop</h1><p>Green tea costs 4 euros.</p></article>
<button onclick="this.textContent = 'Ordered'">Order</button></html>`,
});

/** A real PostgreSQL on its usual port, with the database `mydb` and a table of teas. */
export async function postgres({ world }) {
  const program = (name) => join(postgresFolder(), name);
  const data = world.folder("postgres");
  const options = { cwd: data, env: { LC_ALL: "C", PATH: process.env.PATH } };
  // It refuses to run as root, which everyone is in the run's namespace.
  const asUser = (name) => ["--map-user=65534", "--map-group=65534", program(name), "-D", data];
  await stdoutOf("unshare", [...asUser("initdb"), "--auth=trust", "--username=tester", "--no-sync"], options);
  const settings = ["-c", "unix_socket_directories=", "-c", "fsync=off"];
  const server = start("unshare", [...asUser("postgres"), ...settings], options);
  await until("PostgreSQL listens", () => server.output.stderr.includes("ready to accept"));
  const execute = (database, sql) =>
    stdoutOf(program("psql"), ["-X", "-c", sql, `postgresql://tester@127.0.0.1/${database}`], options);
  await execute("postgres", "create database mydb");
  await execute("mydb", "create table teas (name text); insert into teas values ('sencha'), ('assam')");
}
