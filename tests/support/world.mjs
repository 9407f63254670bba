// One user's computer for one test: a scratch home, its own service, and the real binary.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { cliBinary, uvFolder } from "../../scripts/lib/paths.mjs";
import { pathWithout, registrySettings, withLazyCertificates, withoutShims } from "./environment.mjs";
import { writeFiles } from "./files.mjs";
import { isAlive, processesWith, signal } from "./processes.mjs";
import { describeRun, run, start } from "./programs.mjs";
import { until } from "./wait.mjs";

const ROOT_PREFIX = "plugyard-test-";

/** Approves a built-in or trusted plugin, if it is confined. */
export const APPROVE = ["--yes"];
/** Approves whoever signed it, but never full access. */
export const APPROVE_UNTRUSTED = [...APPROVE, "--allow-untrusted"];
/** Only for a test that is about a plugin which is not confined. */
export const FULL_ACCESS = ["--full-access"];

/**
 * Makes a world that is removed when the test `t` ends; without `t`, call `close()`.
 * It has no keychain until `startKeychain(world)`, and no uv unless `uv` is set.
 * With `asUser` nothing is made cheaper for the tests' sake: PATH, the certificates and the window's settings.
 */
export function createWorld(t, options) {
  const world = new World(options);
  t?.after(() => world.close());
  return world;
}

class World {
  #cleanups = [];

  constructor({ uv = false, asUser = false, state = "state", env = {} } = {}) {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), ROOT_PREFIX)));
    /** In the arguments of this world's fixture servers, and of no other process. */
    this.marker = `marker-${randomUUID()}`;
    this.asUser = asUser;
    this.home = this.folder("home");
    this.work = this.folder("work");
    this.state = join(this.root, state);
    /** How `plugyard` is launched. */
    this.command = [cliBinary];
    this.env = {
      ...(asUser ? registrySettings() : withLazyCertificates(registrySettings())),
      HOME: this.home,
      PLUGYARD_HOME: this.state,
      SHELL: "/bin/sh",
      LANG: "C.UTF-8",
      TMPDIR: this.folder("tmp"),
      XDG_RUNTIME_DIR: this.folder("runtime"),
      // Named even while nothing listens there, so that nothing falls back to the user's real keychain.
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.root, "runtime/bus")}`,
      PATH: asUser ? process.env.PATH : withoutShims(process.env.PATH),
      ...env,
    };
    if (uv) {
      assert.ok(existsSync(join(uvFolder, "uv")), "uv is missing; `npm test` sets it up.");
      this.setPath(`${uvFolder}${delimiter}${this.env.PATH}`);
    } else {
      this.hidePrograms(/^uvx?$/);
    }
  }

  folder(path) {
    mkdirSync(join(this.root, path), { recursive: true, mode: 0o700 });
    return join(this.root, path);
  }

  /** Sets the login shell's PATH too, since the service adds that to its own. */
  setPath(path) {
    this.env.PATH = path;
    writeFiles(this.home, { ".profile": `export PATH='${path}'\n` });
  }

  hidePrograms(pattern) {
    this.setPath(pathWithout(this.env.PATH, pattern, join(this.root, "paths")));
  }

  /** Runs `cleanup` when the world closes, latest first. */
  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  #options({ env, ...options } = {}) {
    return { cwd: this.work, env: { ...this.env, ...env }, ...options };
  }

  /** Starts `plugyard` and does not wait. */
  start(args, options) {
    const started = start(this.command[0], [...this.command.slice(1), ...args], this.#options(options));
    this.defer(() => started.child.kill("SIGKILL"));
    return started;
  }

  /** Options: `input`, `cwd`, and `env`, which adds to the world's. */
  run(args, options) {
    return run(this.command[0], [...this.command.slice(1), ...args], this.#options(options));
  }

  /** The reply of a command that must succeed. */
  async json(args, options) {
    const result = await this.run(["--json", ...args], options);
    assert.equal(result.code, 0, describeRun(["plugyard", ...args], result));
    return JSON.parse(result.stdout);
  }

  /** The error of a command that must fail with `code`, or with one of several, and give a next step. */
  async fails(code, args, options) {
    const result = await this.run(["--json", ...args], options);
    const description = describeRun(["plugyard", ...args], result);
    assert.equal(result.code, code === "usage" ? 2 : 1, description);
    const { error } = JSON.parse(result.stdout);
    assert.ok([code].flat().includes(error?.code), `expected ${code}, but ${description}`);
    assert.ok(error.message && error.hint, description);
    return { ...error, text: `${error.message}\n${error.hint}` };
  }

  /** The review of a source's one plugin, with the digest. */
  async review(source, args = [], options) {
    const { digest, plugins } = await this.json(["review", source, ...args], options);
    assert.equal(plugins.length, 1);
    return { digest, ...plugins[0] };
  }

  /** Installs it confined, whoever signed it, and returns the plugin's summary. */
  async install(source, args = [], options) {
    const [summary] = await this.json(["install", source, ...APPROVE_UNTRUSTED, ...args], options);
    return summary;
  }

  installFails(code, source, args = [], options) {
    return this.fails(code, ["install", source, ...APPROVE_UNTRUSTED, ...args], options);
  }

  async installedNames() {
    return (await this.json(["list"])).map((plugin) => plugin.name);
  }

  call(plugin, tool, args = {}) {
    return this.json(["call", plugin, tool, JSON.stringify(args)]);
  }

  /** What a fixture server says about itself. */
  async report(plugin = "fixture") {
    return JSON.parse(textOf(await this.call(plugin, "report")));
  }

  untilState(plugin, state) {
    return until(`${plugin} is ${state}`, async () => {
      const shown = await this.json(["show", plugin]);
      return shown.state === state && shown;
    });
  }

  async servicePid() {
    return (await this.json(["service", "status"])).pid;
  }

  async restartService() {
    await this.json(["service", "stop"]);
    return this.json(["service", "start"]);
  }

  /** As a crash would. */
  async killService() {
    const pid = await this.servicePid();
    assert.ok(pid, "the service is not running");
    signal(pid, "SIGKILL");
    await until("the service is gone", () => !isAlive(pid));
  }

  async close() {
    const failures = [];
    // Clients go before the service, or they would start it again.
    for (const cleanup of [...this.#cleanups.splice(0).reverse(), () => this.run(["service", "stop"])]) {
      await Promise.resolve()
        .then(cleanup)
        .catch((error) => failures.push(error));
    }
    // A sandbox that may read everything names the sockets of every world, to cover them.
    const namesAnother = (argument) => argument.includes(ROOT_PREFIX) && !argument.includes(this.root);
    const inRoot = processesWith(`${this.root}/`).filter(({ argv }) => !argv.some(namesAnother));
    for (const { pid } of [...processesWith(this.marker), ...inRoot]) {
      signal(pid, "SIGKILL");
    }
    // Installed files may be read-only.
    await run("chmod", ["-R", "u+w", this.root]);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    if (failures.length > 0) throw failures[0];
  }
}

/** The text of an MCP tool result. */
export function textOf(result) {
  return result.content.map((part) => part.text ?? "").join("");
}

export function warningCodes(plan) {
  return plan.warning_details.map((warning) => warning.code);
}
