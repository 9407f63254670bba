// Runs one server directly and through Plugyard, and gives the verdict.

import { firstDifference, masksFor } from "./compare.mjs";
import { download } from "./downloads.mjs";
import { runIsolated } from "./isolated.mjs";
import { VERDICTS } from "./report.mjs";

const notesOf = (steps) => [...new Set(steps.flatMap((step) => step.notes ?? []))];

/** Why a direct run did no real work, or null. */
function failureOf({ steps }) {
  const failed = steps.find((step) => step.works === false);
  return failed ? `${failed.what}: ${JSON.stringify(failed.value).slice(0, 600)}` : null;
}

/** `compare(run)` gives the first difference from the direct run, or null. */
async function judge(server, downloaded, compare) {
  const through = (label, options) =>
    runIsolated(server, label, { downloaded, throughPlugyard: true, ...options });
  const cured = async (options, decisionOf) => {
    const again = await through("cured", options);
    const decision = again.adoption.entry && decisionOf(again);
    const left = decision ? (await compare(again))?.text : "No decision was on offer.";
    return left ? { left } : { verdict: VERDICTS.cured, remark: `\`${decision}\`` };
  };

  const first = await through("plugyard");
  const { entry, output } = first.adoption;
  if (!entry) {
    const flag = output.match(/--allow-(build|scripts)\b|--grant(?= *\))/)?.[0];
    const offer = flag === "--grant" ? [`${server.name}:${output.match(/whether it gets (\S+)/)[1]}`] : [];
    const adoptFlags = [flag, ...offer];
    const cure = flag && (await cured({ adoptFlags }, () => `plugyard adopt ${adoptFlags.join(" ")}`));
    if (cure?.verdict) return cure;
    return { verdict: VERDICTS.notAdopted, details: [output.trim().slice(-800), cure?.left].join("\n") };
  }
  const difference = await compare(first);
  if (!difference) return { verdict: VERDICTS.same, details: notesOf(first.steps).join("\n") };
  const notes = notesOf(first.steps.slice(0, difference.index + 1));
  if (notes.length === 0)
    return { verdict: VERDICTS.silent, remark: difference.what, details: difference.text };
  const cure = await cured({ mayDecide: true }, (again) => again.decision);
  const details = [...notes, cure.left && difference.text, cure.left].filter(Boolean).join("\n");
  return { verdict: VERDICTS.uncured, remark: difference.what, ...cure, details };
}

/** Returns the server's row: its `name`, `package`, `version` and `verdict`, and maybe a `remark` and `details`. */
export async function surveyServer(server, { directOnly = false, reuse = false } = {}) {
  const downloaded = await download(server);
  const row = { name: server.name, package: downloaded.package, version: downloaded.version };
  const direct = await runIsolated(server, "direct", { downloaded, reuse });
  const failure = failureOf(direct);
  if (failure) return { ...row, verdict: VERDICTS.broken, details: failure };

  // A second direct run shows what varies by itself. Most servers never need one.
  let control;
  const runControl = async () => {
    const again = await runIsolated(server, "direct-again", { downloaded, reuse });
    const masks = masksFor(server, direct, again);
    return { masks, unsteady: firstDifference(direct, again, masks) };
  };
  const compare = async (run) => {
    const { version } = run.adoption;
    if (version !== downloaded.version)
      return { index: -1, what: "the version", text: `It installed ${version}.` };
    if (!firstDifference(direct, run)) return null;
    control ??= await runControl();
    return firstDifference(direct, run, control.masks);
  };
  if (directOnly) control = await runControl();
  const result = directOnly ? { verdict: VERDICTS.direct } : await judge(server, downloaded, compare);
  if (!control?.unsteady) return { ...row, ...result };
  return {
    ...row,
    verdict: VERDICTS.broken,
    remark: "Two direct runs differ",
    details: control.unsteady.text,
  };
}
