// What a soak has seen.

const EXAMPLES_OF_A_KIND = 5;

export class Findings {
  /** By kind, a few examples. */
  faults = {};
  answered = 0;
  failed = 0;
  longestWaitMs = 0;
  /** How often each was done. */
  disturbances = {};
  /** What is going on, for the examples. */
  moment = "set-up";

  add(kind, what) {
    this.faults[kind] ??= [];
    if (this.faults[kind].length < EXAMPLES_OF_A_KIND) this.faults[kind].push(`${this.moment}: ${what}`);
  }

  noteWait(milliseconds) {
    this.longestWaitMs = Math.max(this.longestWaitMs, Math.round(milliseconds));
  }

  noteDisturbance(name) {
    this.disturbances[name] = (this.disturbances[name] ?? 0) + 1;
  }
}
