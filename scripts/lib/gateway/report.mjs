// Results as Markdown.

import { median } from "../bench.mjs";

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const figure = (value) => threeDigits.format(value);
export const factor = (value) => `${figure(value)}×`;
export const verdict = (aim, isMet) => `${aim}: ${isMet ? "met" : "missed"}`;

/** From one side's rounds, the median of each figure. */
export function medians(rounds) {
  return Object.fromEntries(
    Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]),
  );
}

export function printHeading(title, text) {
  console.log(`\n## ${title}\n\n${text}`);
}

export function printTable(header, rows) {
  const line = (cells) => `| ${header.map((_, column) => cells[column] ?? "").join(" | ")} |`;
  console.log(["", line(header), `${"|---".repeat(header.length)}|`, ...rows.map(line)].join("\n"));
}
