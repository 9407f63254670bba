// One run of one server, directly or through Plugyard. isolated.mjs starts this where there is only loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { adopt, allowRefused, installedVersion } from "./adoption.mjs";
import { makeComputer, PROJECTS } from "./computer.mjs";
import { changesBetween, readDisk } from "./disk.mjs";
import { findServer } from "./servers/index.mjs";
import { Session } from "./session.mjs";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "this needs a network namespace of its own");

const TIME_TO_DECIDE_MS = 3000;

const request = JSON.parse(process.argv[2]);
const { downloaded, throughPlugyard, adoptFlags = [], mayDecide, log } = request;
const server = findServer(request.name);
const world = await makeComputer(server, downloaded);
const outcome = { steps: [] };
const received = [];
const note = (text) => appendFileSync(log, `${text}\n`);

const run = {
  world,
  log,
  record: (step) => outcome.steps.push(step),
  async decide(notes) {
    if (!mayDecide || outcome.decision) return false;
    outcome.decision = await allowRefused(world, server.name, notes);
    // Nobody decides at once, and a browser is still loading its error page.
    if (outcome.decision) await sleep(TIME_TO_DECIDE_MS);
    return Boolean(outcome.decision);
  },
};

/** Opens `projects` side by side, and then does `work` in each. */
async function round(entry, projects, work) {
  const sessions = projects.map((name) => new Session(run, name));
  try {
    const open = (session) => session.open(entry, { roots: session.name !== server.withoutRoots });
    for (const session of sessions) await open(session);
    for (const session of sessions) {
      await session.listTools();
      await work(session);
    }
    recordEffects("while it runs");
  } catch (error) {
    run.record({ what: "the session", value: error.message, works: false });
  } finally {
    await Promise.all(sessions.map((session) => session.close()));
  }
}

const original = readDisk(world, server.watched);
function recordEffects(when) {
  run.record({ what: `the disk ${when}`, value: changesBetween(original, readDisk(world, server.watched)) });
  if (server.mock) run.record({ what: "what the mock was sent", value: received.splice(0) });
}

async function survey() {
  await server.mock?.({ world, log: note, received: (text) => received.push(text) });
  const written = JSON.parse(JSON.stringify(request.entry).replaceAll("{home}", world.home));
  const offline = { npm_config_offline: "true", npm_config_ignore_scripts: "true", UV_OFFLINE: "1" };
  let entry = { ...written, env: { ...offline, ...downloaded.variables, ...written.env } };
  if (server.before) await round(entry, PROJECTS.slice(0, 1), server.before);
  if (throughPlugyard) {
    outcome.adoption = await adopt(world, server.name, written, adoptFlags);
    note(outcome.adoption.output);
    entry = outcome.adoption.entry;
    if (!entry) return;
    outcome.adoption.version = installedVersion(world, server.name, downloaded);
  }
  for (const work of [server.work, server.afterRestart ?? server.work]) {
    await round(entry, PROJECTS, work);
    if (throughPlugyard) await world.json(["service", "stop"]);
  }
  recordEffects("at the end");
  if (!throughPlugyard) return;
  for (const args of [["blocked"], ["logs", server.name]]) note((await world.run(args)).stdout);
}

// The world needs no closing: its files and processes end with the namespaces.
await survey();
// A plugin's own temp folder stands for the user's. Whether the client can open a file there is a step of its own.
const masked = JSON.stringify(outcome)
  .replaceAll(world.root, "<scratch>")
  .replaceAll(/(?<=<scratch>\/tmp)\/plugyard-\w+/g, "");
process.send({ outcome: JSON.parse(masked) });
await once(process, "message");
process.exit(0);
