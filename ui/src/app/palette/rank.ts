import { matches } from "@/text/search";
import type { Command } from "./commands";

type Ranked = Pick<Command, "label" | "keywords" | "isMinor">;

/** Lower is better. A plugin comes before its tabs and actions, so that Enter on its name changes nothing. */
function distance({ label, isMinor }: Ranked, query: string): number {
  const text = label.toLowerCase();
  const closeness = text === query ? 0 : text.startsWith(query) ? 1 : text.includes(query) ? 2 : 3;
  return closeness + (isMinor ? 4 : 0);
}

/** The commands that hold every typed word, best first. With nothing typed, the main ones in their order. */
export function rank<T extends Ranked>(commands: T[], typed: string): T[] {
  const query = typed.trim().toLowerCase();
  if (!query) return commands.filter(({ isMinor }) => !isMinor);
  return commands
    .filter(({ label, keywords }) => matches(query, [label, keywords]))
    .map((command) => ({ command, distance: distance(command, query) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ command }) => command);
}
