import type { LogLine } from "@/backend";
import { say } from "@/text/message";

/** The positions of the lines that hold every word. Unlike `matches` it copies no text: there may be 100,000. */
export function matchingLines(lines: LogLine[], query: string): number[] {
  const words = query.split(/\s+/).filter(Boolean);
  const patterns = words.map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
  const positions: number[] = [];
  lines.forEach(({ text }, position) => {
    if (patterns.every((pattern) => pattern.test(say(text)))) positions.push(position);
  });
  return positions;
}
