// A real PostgreSQL in a scratch folder, on loopback only.

import assert from "node:assert/strict";
import { chmodSync, chownSync } from "node:fs";
import { join } from "node:path";
import { postgresFolder } from "../../../scripts/lib/postgres.mjs";
import { freePort } from "../../support/ports.mjs";
import { run, start, stdoutOf } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";
import { NOBODY } from "./rerun.mjs";

export async function startPostgres(world) {
  const folder = postgresFolder();
  assert.ok(folder, "PostgreSQL is missing; `npm test` sets it up.");
  const program = (name) => join(folder, name);
  const data = world.folder("postgres");
  const options = { cwd: data, env: { LC_ALL: "C" } };
  // It refuses to run as root.
  if (process.getuid() === 0) {
    Object.assign(options, { uid: NOBODY, gid: NOBODY });
    chmodSync(world.root, 0o711);
    chownSync(data, NOBODY, NOBODY);
  }
  await stdoutOf(program("initdb"), ["--auth=trust", "--username=tester", "--no-sync", data], options);

  const port = await freePort();
  const settings = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off"];
  const server = start(program("postgres"), ["-D", data, ...settings.flatMap((one) => ["-c", one])], options);
  world.defer(() => {
    server.child.kill("SIGQUIT");
    return server.done;
  });
  const url = (host = "127.0.0.1") => `postgresql://tester@${host}:${port}/postgres`;
  await until("PostgreSQL listens", async () => {
    assert.equal(server.child.exitCode, null, server.output.stderr);
    return (await run(program("pg_isready"), ["-d", url()], options)).code === 0;
  });
  return { port, url, execute: (sql) => stdoutOf(program("psql"), ["-X", "-c", sql, url()], options) };
}
