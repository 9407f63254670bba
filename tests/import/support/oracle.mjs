// What a real file says of its servers, read without any of Plugyard's code.
//
// A server is `{name, node, ways}`. A way is `{transport, url, headers}` or `{program, words, env}`, and each
// text in it is a value: `{pattern, secret, optional}`, where `pattern` is what a review may show for it.

import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { variable } from "../../support/plugins.mjs";

export const KEY_NAME = /(key|token|secret|password|pass|authorization)(_|$)/i;
export const EXAMPLE = /_HERE$|\/path\/to\//;
const SETTING = String.raw`\$\{\w+\}`;
/** Some files describe their default where they should give it. */
const PROSE = /^The \S+ \S+ /;
const FOLDER = /^(__dirname|HOME|CLAUDE_PLUGIN_ROOT)$/;
/** Data in the home folder of the file's author. */
const AUTHORS_OWN = /^([A-Z]:)?[/\\](Users|home)[/\\](?!.*(\.(js|py|exe)$|:))/;
const VARIABLE = /\$\{([^}]+)\}|\$(HOME)\b/g;
const REGISTRY_VARIABLE = /\$?\{([\w.-]+)\}/g;

const quote = (text) => String(text).replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const mapValues = (map, change) =>
  Object.entries(map ?? {}).map(([name, item]) => [name, change(item, name)]);

/** A setting shows as its default, or else as a placeholder. */
function asked({ default: given, secret, required }) {
  const hasDefault = given !== undefined && given !== "" && !PROSE.test(given) && !secret;
  const pattern = hasDefault ? quote([given].flat().join("\0")) : SETTING;
  return { pattern, secret, required, optional: !hasDefault && !required };
}

/** `resolve` gives the value for each variable in `text`. */
function filled(text, variables, resolve) {
  const value = { pattern: "" };
  let end = 0;
  for (const found of String(text).matchAll(variables)) {
    const { pattern, secret, optional } = resolve(found[1] ?? found[2], text);
    value.pattern += quote(text.slice(end, found.index)) + pattern;
    value.secret ||= secret;
    value.optional ||= optional;
    end = found.index + found[0].length;
  }
  return { ...value, pattern: value.pattern + quote(String(text).slice(end)) };
}

function launched([program, ...words], env, value) {
  return { program: value(program), words: words.map((word) => value(word)), env: mapValues(env, value) };
}

function readClientConfig(root) {
  const section =
    root.mcpServers ?? root.servers ?? root.context_servers ?? root.mcp_servers ?? root.mcp ?? root;
  const resolve = (inside, text) => {
    const [name, fallback] = inside.replace(/^(input|env):/, "").split(":-");
    const isProject = name === "workspaceFolder";
    // Code is found at the review, beside the file.
    if (isProject && !/\.m?js$/.test(text)) return { pattern: quote(variable("CLIENT_PROJECT")) };
    if (isProject || FOLDER.test(name)) return { pattern: "/[^$]*" };
    const secret = root.inputs?.find(({ id }) => id === name)?.password ?? KEY_NAME.test(name);
    return asked({ default: fallback, secret, required: fallback === undefined });
  };
  const value = (text, name = "") =>
    EXAMPLE.test(text) || (name && AUTHORS_OWN.test(text))
      ? asked({ secret: KEY_NAME.test(name) })
      : filled(text, VARIABLE, resolve);
  return Object.entries(section).map(([name, node]) => {
    const url = node.url ?? node.serverUrl ?? node.httpUrl;
    const way = url
      ? {
          transport: node.type === "sse" ? "sse" : "http",
          url: value(url),
          headers: mapValues(node.headers, value),
        }
      : launched([node.command, node.args ?? []].flat(), node.env ?? node.environment, value);
    return { name, node, ways: [way] };
  });
}

function readBundleManifest(node) {
  const { mcp_config } = node.server;
  const { command, args = [], env } = { ...mcp_config, ...mcp_config.platform_overrides?.linux };
  const resolve = (name) => {
    if (FOLDER.test(name)) return { pattern: "/[^$]*" };
    const field = node.user_config[name.replace("user_config.", "")];
    return asked({ ...field, secret: field.sensitive });
  };
  const way = launched([command, ...args], env, (text) => filled(text, VARIABLE, resolve));
  return [{ name: node.name, node, ways: [way] }];
}

function camelCased(value) {
  if (Array.isArray(value)) return value.map(camelCased);
  if (value?.constructor !== Object) return value;
  const rename = (key) => key.replaceAll(/(?<=[a-z])_([a-z])/g, (_, letter) => letter.toUpperCase());
  const entry = ([key, item]) => [rename(key), key === "variables" ? item : camelCased(item)];
  return Object.fromEntries(Object.entries(value).map(entry));
}

function registryInput(input) {
  const setting = ({ isSecret, isRequired, required, ...rest }) =>
    asked({ ...rest, secret: isSecret, required: isRequired ?? required });
  if (input.value === undefined) return setting(input);
  return filled(input.value, REGISTRY_VARIABLE, (name) =>
    setting(camelCased({ ...input, ...input.variables?.[name] })),
  );
}

/** An optional flag may show only together with a placeholder for its value. */
function registryArgument(input) {
  const value = registryInput(input);
  if (input.type !== "named") return value;
  const isBare = input.value === undefined && value.required && !input.format && input.default === undefined;
  return { ...value, pattern: isBare ? quote(input.name) : `${quote(input.name)}\0${value.pattern}` };
}

function readListing(row) {
  const node = { ...camelCased(row.server ?? row), official: Object.values(row.server ? row._meta : {})[0] };
  const byName = (inputs) => (inputs ?? []).map((input) => [input.name, registryInput(input)]);
  const remotes = (node.remotes ?? []).map(({ type, url, variables, headers }) => ({
    transport: type === "sse" ? "sse" : "http",
    url: registryInput({ value: url, variables, isRequired: true }),
    headers: byName(headers),
  }));
  const packages = (node.packages ?? []).map((item) => ({
    listed: { ...item, registryType: item.registryType ?? item.registryName },
    words: (item.packageArguments ?? []).map(registryArgument),
    env: byName(item.environmentVariables),
  }));
  return { name: node.name, node, ways: [...remotes, ...packages] };
}

export function readServers(text) {
  const root = /^\s*\{/.test(text) ? parseJsonc(text) : parseToml(text);
  if (root.server?.mcp_config) return readBundleManifest(root);
  if (Array.isArray(root.servers)) return root.servers.map(readListing);
  return root.name?.includes("/") ? [readListing(root)] : readClientConfig(root);
}
