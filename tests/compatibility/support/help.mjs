// The commands with their arguments and flags, as `--help` gives them.

import { stdoutOf } from "../../support/programs.mjs";

const SUBCOMMAND = /^ {2}([a-z][a-z-]*) {2,}\S/gm;
const PARAMETER =
  /^ +((?:-\w, )?--[\w-]+(?:[ =[]+<\S+)?|-\w(?: <\S+)?|[<[][A-Z_]+[>\]](?:\.\.\.)?)(?= {2}|$)/gm;

/** What a value is called is no promise. That it is taken, and may be left out or repeated, is. */
function factsOf(parameter, description, position) {
  const choices = description.match(/\[possible values: ([^\]]+)\]/)?.[1].split(", ") ?? [];
  const listed = [...description.matchAll(/^ +- ([\w-]+)(?::|$)/gm)].map((match) => match[1]);
  const shape = parameter.replace(/<[^>]*>/g, "<VALUE>").replace(/\[[A-Z_]+\]/, "[VALUE]");
  const [, short, long = `argument ${position}`, value] = shape.match(/^(?:(-\w), )?(-[\w-]+)? ?(.*)$/);
  const spellings = [short, long].filter(Boolean).map((name) => `${name} ${value}`.trim());
  return [...spellings, ...[...choices, ...listed].map((choice) => `${long} = ${choice}`)];
}

/** Gives `{"profile create": [fact…]}`. Flags that every command takes are listed only for `plugyard` itself. */
export async function readHelp(world, words = [], everywhere = []) {
  const help = await stdoutOf(world.command[0], [...words, "--help"], { env: world.env });
  const [, ...parts] = help.split(PARAMETER);
  // A new flag moves no argument.
  const position = (at) =>
    parts.filter((part, other) => other <= at && other % 2 === 0 && part[0] !== "-").length;
  const facts = parts.flatMap((part, at) => (at % 2 ? [] : factsOf(part, parts[at + 1], position(at))));
  const lost = everywhere.filter((fact) => fact.startsWith("--") && !facts.includes(fact));
  const own = facts.filter((fact) => !everywhere.includes(fact));
  const found = { [words.join(" ")]: ["exists", ...own, ...lost.map((fact) => `lacks ${fact}`)] };
  const shared = words.length > 0 ? everywhere : facts.filter((fact) => !/^(-V|--version)$/.test(fact));
  for (const [, name] of help.matchAll(SUBCOMMAND)) {
    if (name !== "help") Object.assign(found, await readHelp(world, [...words, name], shared));
  }
  return found;
}
