// The plugin behind the gateway. It speaks one era alone, and has no SDK that could make up for the gateway.
// Arguments: `legacy` or `modern`.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { prompts, readResource, resources, resourceTemplates, tools } from "./offers.mjs";

const MODERN = "2026-07-28";
const META = "io.modelcontextprotocol/";
const NEEDS = {
  "elicitation/create": "elicitation",
  "sampling/createMessage": "sampling",
  "roots/list": "roots",
};
const isModern = process.argv[2] === "modern";
const serverInfo = { name: "upstream", version: "1.0.0" };
const capabilities = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { subscribe: true },
  logging: {},
  completions: {},
};

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const refusal = (code, message, data) => Object.assign(new Error(message), { code, data });

/** By the id of a legacy question. */
const awaited = new Map();
/** By a modern call's `requestState`. */
const unfinished = new Map();
/** The filter of each `subscriptions/listen`, by its id. */
const listeners = new Map();
let legacyCapabilities = {};

function changed(kind) {
  const method = `notifications/${kind}/list_changed`;
  if (!isModern) send({ method });
  for (const [id, filter] of listeners) {
    if (filter[`${kind}ListChanged`]) send({ method, params: { _meta: { [`${META}subscriptionId`]: id } } });
  }
}

function ask(request) {
  const id = randomUUID();
  send({ id, ...request });
  return new Promise((resolve, reject) => awaited.set(id, { resolve, reject }));
}

async function askByRequests(rounds) {
  const answers = {};
  for (const round of rounds) {
    await Promise.all(
      Object.entries(round).map(async ([key, request]) => (answers[key] = await ask(request))),
    );
  }
  return { answers };
}

function askByResult(rounds, { requestState, inputResponses }, declared) {
  if (requestState !== undefined && !unfinished.has(requestState)) throw refusal(-32602, "Not my state.");
  const given = Object.entries(inputResponses ?? {}).filter(([, answer]) => answer instanceof Object);
  const answers = { ...unfinished.get(requestState), ...Object.fromEntries(given) };
  const inputRequests = rounds.find((round) => Object.keys(round).some((key) => !answers[key]));
  if (!inputRequests) return { answers };
  const missing = Object.values(inputRequests)
    .map(({ method }) => NEEDS[method])
    .find((capability) => !declared[capability]);
  if (missing) throw refusal(-32021, `This needs ${missing}.`, { requiredCapabilities: { [missing]: {} } });
  const state = randomUUID();
  unfinished.set(state, answers);
  return { unanswered: { resultType: "input_required", inputRequests, requestState: state } };
}

async function use(offers, params) {
  const offer = offers[params.name];
  if (!offer) throw refusal(-32602, `There is no ${params.name}.`);
  const { progressToken, [`${META}logLevel`]: logLevel } = params._meta ?? {};
  const declared = isModern ? params._meta[`${META}clientCapabilities`] : legacyCapabilities;
  const args = params.arguments ?? {};
  const rounds = offer.questions?.({ args, declared }) ?? [];
  const { answers, unanswered } = isModern
    ? askByResult(rounds, params, declared)
    : await askByRequests(rounds);
  const log = (data) => {
    if (!isModern || logLevel) send({ method: "notifications/message", params: { level: "info", data } });
  };
  const progress = (done) => {
    if (progressToken === undefined) return;
    send({ method: "notifications/progress", params: { progressToken, progress: done, total: 100 } });
  };
  return unanswered ?? offer.run({ args, answers, log, progress, changed });
}

const cacheable = (result) => (isModern ? { ...result, ttlMs: 0, cacheScope: "private" } : result);
const listed = (offers, common) =>
  Object.entries(offers).map(([name, { shape }]) => ({
    name,
    description: `Serves ${name}`,
    ...common,
    ...shape,
  }));

const COMMON_METHODS = {
  "tools/list": () => cacheable({ tools: listed(tools, { inputSchema: { type: "object" } }) }),
  "prompts/list": () => cacheable({ prompts: listed(prompts) }),
  "resources/list": () => cacheable({ resources }),
  "resources/templates/list": () => cacheable({ resourceTemplates }),
  "tools/call": (params) => use(tools, params),
  "prompts/get": (params) => use(prompts, params),
  "resources/read"({ uri }) {
    const content = readResource(uri);
    if (!content) throw refusal(isModern ? -32602 : -32002, "There is no such resource.", { uri });
    return cacheable({ contents: [content] });
  },
  "completion/complete": ({ argument }) => ({ completion: { values: [`${argument.value}ted`] } }),
};

const LEGACY_METHODS = {
  initialize(params) {
    legacyCapabilities = params.capabilities;
    return { protocolVersion: "2025-11-25", capabilities, serverInfo };
  },
  ping: () => ({}),
  "logging/setLevel": () => ({}),
  "resources/subscribe": () => ({}),
  "resources/unsubscribe": () => ({}),
};

const MODERN_METHODS = {
  initialize({ protocolVersion }) {
    throw refusal(-32022, "Unsupported protocol version", {
      supported: [MODERN],
      requested: protocolVersion,
    });
  },
  "server/discover": () => cacheable({ supportedVersions: [MODERN], capabilities }),
  "subscriptions/listen"({ notifications }, id) {
    listeners.set(id, notifications);
    const params = { notifications, _meta: { [`${META}subscriptionId`]: id } };
    send({ method: "notifications/subscriptions/acknowledged", params });
    return new Promise(() => {});
  },
};

const methods = { ...COMMON_METHODS, ...(isModern ? MODERN_METHODS : LEGACY_METHODS) };

async function answer({ id, method, params = {} }) {
  if (!methods[method]) throw refusal(-32601, `There is no method ${method}.`);
  const hasRevision = params._meta?.[`${META}protocolVersion`] !== undefined;
  if (method !== "initialize" && hasRevision !== isModern) throw refusal(-32602, "That is the other era.");
  const result = await methods[method](params, id);
  return isModern
    ? { resultType: "complete", _meta: { [`${META}serverInfo`]: serverInfo }, ...result }
    : result;
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  const { id, method, params, result, error } = message;
  if (method === "notifications/cancelled") listeners.delete(params.requestId);
  if (id === undefined) return;
  if (!method) return error ? awaited.get(id).reject(error) : awaited.get(id).resolve(result);
  answer(message).then(
    (result) => send({ id, result }),
    ({ code = -32603, message, data }) => send({ id, error: { code, message, data } }),
  );
});
