// An AI client that checks everything it is sent. All count their ids from 1, so a mix-up finds a match.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { textOf } from "../../../tests/support/world.mjs";

const REVISIONS = ["2025-11-25", "2026-07-28"];
const META = "io.modelcontextprotocol/";
const STAMP = /<client \d+\.\d+, call \d+>/;

let launches = 0;

export class SoakClient {
  #lastId = 0;
  #pending = new Map();
  /** Requests that were cancelled or given up on, and may still be answered. */
  #abandoned = new Map();

  constructor({ world, findings, patience }, number) {
    Object.assign(this, { findings, patience, number, name: `client ${number}.${++launches}` });
    this.isModern = number % 2 === 1;
    const [program, ...own] = world.command;
    const options = { cwd: world.work, env: world.env, stdio: ["pipe", "pipe", "inherit"] };
    this.child = spawn(program, [...own, "connect"], options);
    this.child.stdin.on("error", () => {});
    this.child.on("exit", (code, signal) => {
      if (!this.hasLeft) findings.add("failed", `\`connect\` of ${this.name} ended with ${signal ?? code}.`);
    });
    createInterface({ input: this.child.stdout }).on("line", (line) => this.#receive(JSON.parse(line)));
    this.ready = this.#greet();
  }

  async #greet() {
    if (this.isModern) return;
    const params = { protocolVersion: REVISIONS[0], capabilities: {}, clientInfo: this.#identity() };
    // The service may be killed before it answers.
    while (!this.hasLeft && !(await this.#request(++this.#lastId, "initialize", params, {})).result);
    this.#send({ method: "notifications/initialized" });
  }

  #identity() {
    return { name: this.name, version: "1.0.0" };
  }

  /**
   * Gives `{isAnswered}`, or `{failure}` with the error's text, or neither for a call that was abandoned.
   * `padding` is the size of its text, and `cancels` withdraws it as soon as it is sent.
   */
  async call(plugin, { tool = "echo", delay = 0, padding = 0, wantsProgress = false, cancels = false } = {}) {
    await this.ready;
    const number = ++this.#lastId;
    const id = number % 3 === 0 ? String(number) : number;
    const stamp = `<${this.name}, call ${number}>`;
    const text = stamp.padEnd(padding, "é");
    const _meta = {
      ...(wantsProgress && { progressToken: id }),
      ...(this.isModern && {
        [`${META}protocolVersion`]: REVISIONS[1],
        [`${META}clientCapabilities`]: {},
        [`${META}clientInfo`]: this.#identity(),
      }),
    };
    const params = { name: `${plugin.name}__${tool}`, arguments: { stamp, text, delay }, _meta };
    const expected = `${plugin.name} says ${text}`;
    const answer = this.#request(id, "tools/call", params, { plugin, stamp, expected });
    if (cancels) {
      this.#send({ method: "notifications/cancelled", params: { requestId: id } });
      this.#abandon(id);
    }
    const { result, error } = await answer;
    if (result && !result.isError) return { isAnswered: true };
    return { failure: error?.message ?? (result && textOf(result)) };
  }

  leave() {
    this.hasLeft = true;
    this.child.kill("SIGKILL");
    for (const id of this.#pending.keys()) this.#abandon(id);
  }

  #send(message) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #request(id, method, params, { plugin, stamp = method, expected }) {
    if (this.hasLeft) return {};
    return new Promise((resolve) => {
      const request = { plugin, stamp, expected, resolve, sentAt: performance.now() };
      this.#pending.set(id, request);
      this.#allow(id, this.patience.restartMs, "it was sent");
      this.#send({ id, method, params });
    });
  }

  #allow(id, extraMs, since) {
    const request = this.#pending.get(id);
    const limit = (request.plugin?.timeoutMs ?? 0) + extraMs;
    clearTimeout(request.timer);
    request.timer = setTimeout(() => {
      const to = request.plugin?.name ?? "the service";
      this.findings.add("late", `${request.stamp} to ${to} had no answer ${limit} ms after ${since}.`);
      this.#abandon(id);
    }, limit);
  }

  #settle(id, answer) {
    const request = this.#pending.get(id);
    if (!request) return;
    clearTimeout(request.timer);
    this.#pending.delete(id);
    this.findings.noteWait(performance.now() - request.sentAt);
    request.resolve(answer);
  }

  #abandon(id) {
    if (this.#pending.has(id)) this.#abandoned.set(id, this.#pending.get(id));
    this.#settle(id, {});
  }

  #receive(message) {
    const isProgress = message.method === "notifications/progress";
    if (message.method && !isProgress) return;
    const id = isProgress ? message.params.progressToken : message.id;
    const request = this.#pending.get(id) ?? this.#abandoned.get(id);
    if (!request || !(isProgress ? message.params.message === request.stamp : fits(request, message))) {
      const got = JSON.stringify(message).slice(0, 200);
      this.findings.add("misdelivered", `${request?.stamp ?? `${this.name}, asking nothing,`} got ${got}`);
    }
    if (!isProgress) {
      this.#abandoned.delete(id);
      this.#settle(id, message);
    } else if (this.#pending.has(id)) {
      this.#allow(id, this.patience.slackMs, "it reached the plugin");
    }
  }
}

/** A failure may say anything, but not what another call was to be told. */
function fits({ expected, stamp }, { result, error }) {
  if (expected === undefined) return true;
  if (result && !result.isError) return textOf(result) === expected;
  return (JSON.stringify(result ?? error).match(STAMP)?.[0] ?? stamp) === stamp;
}
