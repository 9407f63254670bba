// The survey's verdicts, its table, and the rule by which it passes.

export const VERDICTS = {
  same: "same",
  cured: "refused; one decision cures it",
  uncured: "refused; one decision does not cure it",
  silent: "differs silently",
  notAdopted: "not adopted",
  broken: "does not work directly",
  direct: "works directly",
};
const LEAST_SAME_PERCENT = 90;

function markdown(headings, rows) {
  const line = (cells) => `| ${cells.map((cell = "") => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

export function table(rows) {
  const cells = (row) => [row.name, `\`${row.package}\``, row.version, row.verdict, row.remark];
  return markdown(["Server", "Package", "Version", "Verdict", "Remark"], rows.map(cells));
}

/** Each server's command, and how its entry departs from its README's. */
export function changesTable(servers) {
  const cells = ({ name, entry, changes }) => [
    name,
    `\`${[entry.command, ...entry.args].join(" ")}\``,
    changes,
  ];
  return markdown(["Server", "Command", "Changed from its README"], servers.map(cells));
}

/** One sentence of counts, and the `faults` that fail the survey. */
export function summary(rows) {
  const count = (verdict) => rows.filter((row) => row.verdict === verdict).length;
  const counted = rows.length - count(VERDICTS.broken) - count(VERDICTS.direct);
  const percent = Math.floor((100 * count(VERDICTS.same)) / counted);
  const faults = [VERDICTS.silent, VERDICTS.uncured, VERDICTS.notAdopted]
    .filter((verdict) => count(verdict) > 0)
    .map((verdict) => `${count(verdict)} with the verdict "${verdict}"`);
  if (percent < LEAST_SAME_PERCENT) faults.push(`under ${LEAST_SAME_PERCENT}% are the same`);
  if (count(VERDICTS.broken) === rows.length) faults.push("no server works directly");
  const counts = Object.values(VERDICTS)
    .filter((verdict) => count(verdict) > 0)
    .map((verdict) => `${verdict}: ${count(verdict)}`);
  const share =
    counted > 0 ? `${count(VERDICTS.same)} of ${counted} (${percent}%) give the same result. ` : "";
  return { text: `${share}By verdict: ${counts.join(", ")}.`, faults };
}
