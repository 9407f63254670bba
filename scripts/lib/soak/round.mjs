// One round: calls from every client to every plugin, with disturbances among them, until all is well again.

import { setTimeout as sleep } from "node:timers/promises";
import { seeded } from "../seeded.mjs";
import { DISTURBANCES, KILL_SERVICE } from "./disturbances.mjs";
import { BYSTANDER, PLUGINS } from "./plugins.mjs";

/** Between the calls of a lane that has failed, or has done its share and waits for the others. */
const PAUSE_MS = 100;
/** More than a pipe holds, so that writing it to a plugin that has stopped reading blocks. */
const LARGE_TEXT = 50_000;

/** `plan` lists the disturbances, each as `{name, plugin}`. */
export async function runRound(soak, number, plan, calls) {
  const { findings, clients } = soak;
  const lanes = PLUGINS.flatMap((plugin) =>
    clients.slice(0, plugin.maxClients).map((_, client) => ({ plugin, client })),
  );
  const killsService = plan.some(({ name }) => name === KILL_SERVICE);
  soak.round = { number, killsService, share: Math.ceil(calls / lanes.length), calmSince: null };
  // A name of several words says what it is done to.
  const parts = plan.map(({ name, plugin }) => (name.includes(" ") ? name : `${name} ${plugin.name}`));
  findings.moment = `round ${number} (${parts.join(", ")})`;

  const calling = Promise.all(lanes.map((lane) => keepCalling(soak, lane)));
  const disturbing = plan.map(async ({ name, plugin }, index) => {
    const random = seeded(soak.seed, "disturbance", number, index);
    await sleep(random.below(100));
    await DISTURBANCES[name](soak, plugin, random);
    findings.noteDisturbance(name);
  });
  try {
    await Promise.all(disturbing);
  } finally {
    soak.round.calmSince = Date.now();
    await calling;
  }
}

/** Ends once it has had its share of answers, the last of them to a call made after the disturbances. */
async function keepCalling({ seed, round, clients, findings, patience }, { plugin, client }) {
  const random = seeded(seed, "calls", round.number, plugin.name, client);
  for (let answered = 0; ; ) {
    const wasCalm = round.calmSince !== null;
    const { isAnswered, failure } = await clients[client].call(plugin, drawCall(random));
    if (isAnswered) {
      findings.answered++;
      if (++answered >= round.share && wasCalm) return;
    } else if (failure !== undefined) {
      findings.failed++;
      if (plugin === BYSTANDER && !round.killsService) findings.add("failed", `The bystander: ${failure}`);
    }
    if (wasCalm && !isAnswered && Date.now() > round.calmSince + patience.recoveryMs) {
      return findings.add("failed", `${plugin.name} did not recover for client ${client}: ${failure}`);
    }
    if (failure !== undefined || answered >= round.share) await sleep(PAUSE_MS);
  }
}

function drawCall(random) {
  const oneIn = (count) => random.below(count) === 0;
  return {
    // Answers then overtake each other.
    delay: oneIn(4) ? random.below(10) : 0,
    padding: oneIn(200) ? LARGE_TEXT : 0,
    wantsProgress: oneIn(5),
    cancels: oneIn(50),
  };
}
