// One session of an AI client in one project. All that it sees goes into the run's record.

import { createHash } from "node:crypto";
import { appendFileSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { writeFiles } from "../../../tests/support/files.mjs";
import { projectFolder } from "./computer.mjs";
import { describeFile } from "./disk.mjs";

/** Only turns a hang into a result, so it is far above what a loaded machine needs. */
const LIMIT = { timeout: 180_000 };
const isNote = (text) => /\bPlugyard\b/.test(text ?? "");

function shorten(part) {
  if (typeof part.data !== "string") return part;
  return { ...part, data: createHash("sha256").update(part.data).digest("hex") };
}

export class Session {
  #client;
  #run;

  /** `run` has the `world`, the `log` file, `record(step)`, and `decide(notes)`, which may answer a refusal. */
  constructor(run, name) {
    this.#run = run;
    this.name = name;
    this.home = run.world.home;
    this.project = projectFolder(run.world, name);
  }

  path(relative) {
    return join(this.project, relative);
  }

  /** Starts the entry as Claude Code does: in the project, with its own environment, and the project as root. */
  async open({ command, args = [], env }, { roots }) {
    const capabilities = roots ? { roots: { listChanged: true } } : {};
    this.#client = new Client({ name: "plugyard-survey", version: "1.0.0" }, { capabilities });
    const root = { uri: pathToFileURL(this.project).href };
    if (roots) this.#client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [root] }));
    // Through `env -i`, as the SDK would add the real user's HOME and PATH.
    const variables = Object.entries({ ...this.#run.world.env, ...env }).map((pair) => pair.join("="));
    const launch = { command: "env", args: ["-i", ...variables, command, ...args], cwd: this.project };
    const transport = new StdioClientTransport({ ...launch, stderr: "pipe" });
    transport.stderr.on("data", (text) => appendFileSync(this.#run.log, text));
    await this.#client.connect(transport, LIMIT);
    await this.#client.listTools({}, LIMIT);
  }

  close() {
    return this.#client?.close();
  }

  #record(what, value, more) {
    this.#run.record({ what: `${this.name}: ${what}`, value, ...more });
  }

  async listTools() {
    const { tools } = await this.#client.listTools({}, LIMIT);
    this.#record("tools", tools.map(({ name }) => name).sort(), { tools });
  }

  async #attempt(name, args) {
    try {
      const {
        content = [],
        isError,
        ...rest
      } = await this.#client.callTool({ name, arguments: args }, undefined, LIMIT);
      const notes = content.map(({ text }) => text).filter(isNote);
      const own = content.filter(({ text }) => !isNote(text));
      const text = own.map((part) => part.text ?? part.resource?.text ?? part.mimeType).join("\n");
      return { value: { content: own.map(shorten), isError: Boolean(isError), ...rest }, text, notes };
    } catch ({ message }) {
      return { value: { error: message }, text: "", notes: [message].filter(isNote) };
    }
  }

  /** Returns the result's text. A direct run counts as real work only if that text matches `expected`. */
  async call(name, args, expected) {
    let result = await this.#attempt(name, args);
    if (result.notes.length > 0 && (await this.#run.decide(result.notes)))
      result = await this.#attempt(name, args);
    this.#record(name, result.value, { notes: result.notes, works: expected.test(result.text) });
    return result.text;
  }

  /** Opens a file that a tool has named, as the client would. */
  read(path, expected) {
    const file = path && resolve(this.project, path);
    const content = file && existsSync(file) ? describeFile(file) : "no such file";
    this.#record("opens the file", content, { works: expected.test(content) });
  }

  /** An edit of the user's own, made while the server runs. */
  write(files) {
    writeFiles(this.project, files);
  }
}
