// Checks that the Rust code depends one way only: among crates, and among the modules of each crate.

import { execFileSync } from "node:child_process";
import { relative } from "node:path";
import { fail, say } from "./commands.mjs";
import { checkout } from "./paths.mjs";
import { ancestry, follow, readCrate } from "./rust-modules.mjs";

const ENGINE = "plugyard-engine";
const LIBRARIES = "messages edit manifest sandbox api import state oauth runtime install engine".split(" ");
/** Each crate may use those before it. The last is the command line. */
const ORDER = [...LIBRARIES.map((name) => `plugyard-${name}`), "plugyard"];
/** The crates that nothing uses, each with the highest one that it may use. */
const HIGHEST = { "plugyard-app": "plugyard-api", "plugyard-fuzz": ENGINE };

function upwardDependencies({ name, dependencies }) {
  if (!ORDER.includes(name) && !HIGHEST[name]) return [`${name} has no place in scripts/lib/layers.mjs.`];
  const allowed = ORDER.slice(0, ORDER.indexOf(HIGHEST[name] ?? name) + 1);
  return dependencies
    .filter((dependency) => dependency.path && !allowed.includes(dependency.name))
    .map((dependency) => `${name} depends on ${dependency.name}, which is above it.`);
}

/** For each module, the siblings that it or its children use, each with the places that do. */
function siblingUses(modules, root) {
  const uses = new Map(modules.map((module) => [module, new Map()]));
  for (const module of modules) {
    const own = ancestry(module);
    for (const path of module.paths) {
      for (const other of follow(module, path).modules.map(ancestry)) {
        const fork = own.findIndex((ancestor, depth) => other[depth] && other[depth] !== ancestor);
        if (fork < 0) continue;
        const places = uses.get(own[fork]).get(other[fork]) ?? new Map();
        const file = relative(root, module.file);
        places.set(file, places.get(file) ?? path.join("::"));
        uses.get(own[fork]).set(other[fork], places);
      }
    }
  }
  return uses;
}

/** One text for each group of siblings that all reach one another. */
function cycles(modules, root) {
  const uses = siblingUses(modules, root);
  const reach = new Map();
  for (const module of modules) {
    const reached = new Set(uses.get(module).keys());
    for (const next of reached) for (const further of uses.get(next).keys()) reached.add(further);
    reach.set(module, reached);
  }
  return modules.flatMap((first) => {
    const group = modules.filter((other) => reach.get(first).has(other) && reach.get(other).has(first));
    if (group[0] !== first) return [];
    const edges = group.flatMap((from) =>
      [...uses.get(from)]
        .filter(([to]) => group.includes(to))
        .map(([to, places]) => {
          const [[file, path]] = places;
          const more = places.size > 1 ? `, and ${places.size - 1} more` : "";
          return `  ${from.name} -> ${to.name}: ${path} in ${file}${more}`;
        }),
    );
    const parent = ancestry(first.parent).map(({ name }) => name);
    const names = group.map(({ name }) => name).join(", ");
    return [`These modules of ${parent.join("::")} form a cycle: ${names}\n${edges.join("\n")}`];
  });
}

/** The engine owns every part, so no part may reach back to it. */
function usesOfEngine(crate, { file, tokens, items, paths }, root) {
  const isOurs = ([head, ...rest]) => head.startsWith("plugyard") && rest.includes("Engine");
  const faults = [];
  if (/\bWeak<(\w+::)*Engine>/.test(tokens.join(" ").replace(/ ?(<|>|::) ?/g, "$1"))) {
    faults.push(`${relative(root, file)} holds a Weak<Engine>. Give it the parts that it needs.`);
  }
  if (crate !== ENGINE && (items.has("Engine") || paths.some(isOurs))) {
    faults.push(`${relative(root, file)} names Engine, which only ${ENGINE} may.`);
  }
  return faults;
}

/** Every breach of the layers in the Cargo workspace at `root`. */
export function layerFaults(root) {
  const args = ["metadata", "--no-deps", "--format-version=1"];
  const { packages } = JSON.parse(execFileSync("cargo", args, { cwd: root, encoding: "utf8" }));
  return packages.flatMap((crate) => [
    ...upwardDependencies(crate),
    ...crate.targets
      .filter(({ kind }) => kind.includes("lib") || kind.includes("bin"))
      .map(({ src_path }) => readCrate(crate.name, src_path))
      .flatMap((modules) => [
        ...cycles(modules, root),
        ...modules.flatMap((module) => usesOfEngine(crate.name, module, root)),
      ]),
  ]);
}

export function checkLayers() {
  const faults = layerFaults(checkout);
  if (faults.length > 0) fail(faults.join("\n\n"));
  say("The layers hold.");
}
