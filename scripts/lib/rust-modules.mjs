// Reads a crate's modules and the paths that each one names, without compiling it. Test code is left out.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//;
const LITERAL = /[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/;
const TOKEN = new RegExp(`(?:${COMMENT.source}|${LITERAL.source})|(?<token>(?:r#)?\\w+|::|\\S)`, "gu");
const ITEMS = new Set(["const", "enum", "fn", "static", "struct", "trait", "type", "union"]);
const CLOSERS = { "(": ")", "[": "]", "{": "}" };
const TESTS_ONLY = /^#!?\[cfg\((test\)|all\((.*,)?test[,)])/;

const isWord = (token = "") => /^[a-z_]/i.test(token);

function tokensOf(file) {
  const source = readFileSync(file, "utf8");
  return [...source.matchAll(TOKEN)].map((match) => match.groups.token).filter(Boolean);
}

/** The index after the bracket that closes the one at `start`. */
function afterGroup(tokens, start) {
  let at = start + 1;
  while (at < tokens.length && tokens[at] !== CLOSERS[tokens[start]]) {
    at = Object.hasOwn(CLOSERS, tokens[at]) ? afterGroup(tokens, at) : at + 1;
  }
  return at + 1;
}

/** The index after the item, statement or field that begins at `start`. */
function afterItem(tokens, start) {
  let at = start;
  while (at < tokens.length && ![";", "{", "}"].includes(tokens[at])) {
    at = Object.hasOwn(CLOSERS, tokens[at]) ? afterGroup(tokens, at) : at + 1;
  }
  return tokens[at] === "{" ? afterGroup(tokens, at) : at + 1;
}

/** Flattens the tokens of `a::{b, c::d as e}` into one `{ path, name }` for each thing that it imports. */
function importsOf(tokens, prefix = []) {
  const found = [];
  for (let at = 0; at < tokens.length; at++) {
    const start = at;
    while (at < tokens.length && ![",", "{"].includes(tokens[at])) at++;
    const words = tokens.slice(start, at).filter((token) => token !== "::");
    if (tokens[at] === "{") {
      const end = afterGroup(tokens, at);
      found.push(...importsOf(tokens.slice(at + 1, end - 1), [...prefix, ...words]));
      at = end;
    } else {
      const alias = words.includes("as") ? words.splice(-2)[1] : undefined;
      const path = [...prefix, ...words].filter((word, index) => index === 0 || word !== "self");
      found.push({ path, name: alias ?? path.at(-1) });
    }
  }
  return found;
}

/** `folder` is where the files of the module's children are. */
function readModule({ name, parent, file, folder, tokens = tokensOf(file) }) {
  const module = { name, parent, file, tokens: [], children: [], items: new Set(), imports: [], paths: [] };
  let depth = 0;
  for (let at = 0; at < tokens.length; ) {
    const [before, token, next] = [tokens[at - 1], tokens[at], tokens[at + 1]];
    let end = at + 1;
    if (token === "#" && (next === "[" || next === "!")) {
      const after = afterGroup(tokens, tokens.indexOf("[", at));
      if (TESTS_ONLY.test(tokens.slice(at, after).join(""))) {
        at = next === "!" ? tokens.length : afterItem(tokens, after);
        continue;
      }
    } else if (token === "mod" && isWord(next)) {
      end = afterItem(tokens, at);
      const child = { name: next, parent: module, folder: join(folder, next) };
      const body =
        tokens[at + 2] === "{"
          ? { file, tokens: tokens.slice(at + 3, end - 1) }
          : { file: [`${child.folder}.rs`].find(existsSync) ?? join(child.folder, "mod.rs") };
      module.children.push(readModule({ ...child, ...body }));
      at = end;
      continue;
    } else if (token === "use" && next !== "<") {
      end = tokens.indexOf(";", at);
      const imports = importsOf(tokens.slice(at + 1, end));
      const isPublic = before === "pub" || before === ")";
      module.imports.push(...imports.map((entry) => ({ ...entry, isPublic })));
      module.paths.push(...imports.map(({ path }) => path));
    } else if (token === "{" || token === "}") {
      depth += token === "{" ? 1 : -1;
    } else if (ITEMS.has(before) && tokens[at - 2] !== "'" && isWord(token)) {
      // Within braces, a struct or an enum is a macro's input, and the others belong to a type or a function.
      if (depth === 0 || before === "struct" || before === "enum") module.items.add(token);
    } else if (isWord(token) && before !== "." && before !== "::") {
      while (tokens[end] === "::" && isWord(tokens[end + 1])) end += 2;
      const path = tokens.slice(at, end).filter((word) => word !== "::");
      // Any other single word is a keyword, a variable or a field.
      if (path.length > 1 || next === "(" || /^[A-Z]/.test(token)) module.paths.push(path);
    }
    module.tokens.push(...tokens.slice(at, end));
    at = end;
  }
  return module;
}

/** Every module of the crate whose root is `file`, the root first. */
export function readCrate(name, file) {
  const withChildren = (module) => [module, ...module.children.flatMap(withChildren)];
  return withChildren(readModule({ name, file, folder: dirname(file) }));
}

/** From the crate's root down to `module`. */
export function ancestry(module) {
  return module ? [...ancestry(module.parent), module] : [];
}

/**
 * Follows `path` from `module`. Returns the modules that it leads through, to the one that defines the item:
 * none for a path into another crate. `isDefined` says that the item was found in this crate.
 */
export function follow(module, [head, ...rest], seen = new Set(), asker = module) {
  const onwards = (next) => {
    const found = rest.length > 0 ? follow(next, rest, seen, asker) : { modules: [], isDefined: true };
    return { ...found, modules: [next, ...found.modules] };
  };
  const keywords = { crate: ancestry(module)[0], super: module.parent, self: module };
  const named = Object.hasOwn(keywords, head) ? keywords[head] : module.children.find((m) => m.name === head);
  if (named) return onwards(named);
  const seesPrivate = ancestry(asker).includes(module);
  const imports = module.imports.filter((entry) => !seen.has(entry) && (entry.isPublic || seesPrivate));
  const imported = imports.find(({ name }) => name === head && name !== "*");
  if (imported) return follow(module, [...imported.path, ...rest], new Set([...seen, imported]));
  if (module.items.has(head)) return { modules: [module], isDefined: true };
  for (const glob of imports.filter(({ name }) => name === "*" && head !== "*")) {
    const found = follow(module, [...glob.path.slice(0, -1), head, ...rest], new Set([...seen, glob]));
    if (found.isDefined) return found;
  }
  return { modules: [] };
}
