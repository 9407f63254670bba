// Runs the official suite where there is only loopback, since its mock servers listen on every interface,
// and makes a test of each scenario.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { suiteFolder } from "../../../scripts/lib/conformance.mjs";
import { WITH_ONLY_LOOPBACK } from "../../sandbox/support/weaker-systems.mjs";
import { withLazyCertificates } from "../../support/environment.mjs";
import { filesUnder } from "../../support/files.mjs";
import { stdoutOf } from "../../support/programs.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));
const SUITE = [process.execPath, "--import", join(here, "node-20.mjs"), join(suiteFolder, "dist/index.js")];
export const RUN_LIMIT_MS = 600_000;
/** These allow a fraction of a second for something, which a busy computer may miss. They get more tries. */
const TIMED = ["sse-retry", "server-stateless"];
const TRIES = 3;

/** The suite saves the driver's output, but not its exit code. */
export const DRIVER_FINISHED = "The driver has finished.";

export const asClient = (folder) => {
  const socket = join(folder, "driver");
  const ask = `'${process.execPath}' ask-driver.mjs '${socket}'`;
  const suite = [...SUITE, "client", "--command", ask, "--timeout", String(RUN_LIMIT_MS)];
  return [process.execPath, "driver.mjs", socket, ...suite];
};

export const asServer = (era, sharing) => () => [
  process.execPath,
  "gateway.mjs",
  era,
  sharing,
  ...SUITE,
  "server",
];

/** The scenarios that a revision requires, and those run beside them that are no protocol extension. */
function scenariosOf(side, revision) {
  assert.ok(existsSync(suiteFolder), "The conformance suite is missing; `npm test` sets it up.");
  const text = readFileSync(join(suiteFolder, `requirements/${revision}.yaml`), "utf8");
  const required = text.match(new RegExp(`^${side}:\\n((?: {2}- .*\\n)+)`, "m"))[1].match(/(?<=- ).*/g);
  const unscored = [...text.matchAll(/- scenario: (.*)\n +leg: (.*)\n +reason: (.*)/g)]
    .filter(([, , leg, reason]) => leg === side && reason !== "extension")
    .map(([, name]) => name);
  return [...required, ...unscored];
}

function problemsIn(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const checks = JSON.parse(read("checks.json"));
  const problems = checks
    .filter(({ status }) => status === "FAILURE" || status === "WARNING")
    .map(({ id, errorMessage, description }) => ({ id, message: errorMessage ?? description }));
  if (existsSync(join(folder, "stdout.txt")) && !read("stdout.txt").includes(DRIVER_FINISHED)) {
    problems.push({ id: "driver", message: read("stdout.txt") + read("stderr.txt") });
  }
  const hasPassed = checks.some(({ status }) => status === "SUCCESS");
  return problems.length > 0 || hasPassed ? problems : [{ id: "empty", message: "Nothing was checked." }];
}

/** Returns a function from a scenario to its failures and warnings. */
async function runSuite(command, selection) {
  const folder = mkdtempSync(join(tmpdir(), "plugyard-conformance-"));
  try {
    const [program, ...args] = [...WITH_ONLY_LOOPBACK, ...command(folder), ...selection, "-o", folder];
    const output = await stdoutOf(program, args, {
      cwd: here,
      env: withLazyCertificates(process.env),
      timeout: RUN_LIMIT_MS,
    });
    const found = filesUnder(folder)
      .map((path) => path.match(/^((.*)-\d{4}-[\dT-]+Z)\/checks\.json$/))
      .filter(Boolean)
      .map(([, own, name]) => [name, problemsIn(join(folder, own))]);
    const results = new Map(found);
    return (name) =>
      results.get(`server-${name}`) ?? results.get(name) ?? assert.fail(`It did not run.\n${output}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `expected` is a list from expected-failures.mjs. A warning counts as a failure. */
export async function judge(t, { side, revision, command, expected }) {
  const scenarios = scenariosOf(side, revision);
  const problemsOf = await runSuite(command, ["--requirements", revision]);
  for (const name of scenarios) {
    const known = expected.find(({ scenario }) => scenario.test(name));
    const isKnown = ({ id }) => known && (known.checks?.includes(id) ?? true);
    await t.test(known ? `${name} fails as expected: ${known.reason}` : name, async () => {
      let problems = problemsOf(name);
      for (let tries = 1; tries < TRIES && TIMED.includes(name) && !problems.every(isKnown); tries += 1) {
        t.diagnostic(`${name} is tried again after ${JSON.stringify(problems)}`);
        problems = (await runSuite(command, ["--scenario", name, "--spec-version", revision]))(name);
      }
      const unexpected = problems.filter((problem) => !isKnown(problem));
      assert.ok(unexpected.length === 0, unexpected.map(({ id, message }) => `${id}: ${message}`).join("\n"));
      if (known) assert.ok(problems.length > 0, "It passes now. Take it out of expected-failures.mjs.");
    });
  }
}
