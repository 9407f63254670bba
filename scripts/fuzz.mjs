// `npm run fuzz [-- --seconds N] [TARGET…]`: builds the fuzz targets and runs them. See fuzz/README.md.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ask, fail, say, step } from "./lib/commands.mjs";
import { checkout, targetFolder, toolsFolder } from "./lib/paths.mjs";
import { setUp } from "./lib/setup.mjs";

const CARGO_FUZZ_VERSION = "0.13.2";
const AT_ONCE = 2;
const SECONDS_PER_INPUT = 10;
const MAX_INPUT_BYTES = 4096;
/** A shallow fault is found again at each start. */
const MAX_FINDINGS = 5;

const sources = join(checkout, "fuzz");
const output = join(targetFolder, "fuzz");

function readArguments() {
  const options = { seconds: { type: "string", default: "180" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const seconds = Number(values.seconds);
  if (!Number.isInteger(seconds) || seconds < 1) fail("--seconds takes a whole number above 0.");
  const known = readdirSync(join(sources, "fuzz_targets")).map((file) => file.replace(/\.rs$/, ""));
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) fail(`There is no target ${unknown}. There are: ${known.join(", ")}`);
  return { seconds, targets: positionals.length > 0 ? [...new Set(positionals)] : known };
}

function installCargoFuzz() {
  const root = join(toolsFolder, "cargo-fuzz");
  const program = join(root, "bin/cargo-fuzz");
  if (!ask(program, ["--version"])?.includes(CARGO_FUZZ_VERSION)) {
    const where = ["--root", root, "--target-dir", join(output, "cargo-fuzz")];
    step("cargo", ["install", `cargo-fuzz@${CARGO_FUZZ_VERSION}`, "--locked", "--debug", ...where]);
  }
  return program;
}

/** Returns the folder of the binaries. */
function build(cargoFuzz) {
  const host = ask("rustc", ["--print", "host-tuple"])?.trim() ?? fail("rustc could not be started.");
  // The dev profile has debug assertions, overflow checks and many codegen units.
  const profile = { CARGO_PROFILE_DEV_OPT_LEVEL: "1", CARGO_PROFILE_DEV_LTO: "off", CARGO_INCREMENTAL: "0" };
  // Sanitizers need nightly Rust. With `cfg(fuzzing)`, dependencies would differ from those that are released.
  const flags = ["--dev", "--sanitizer", "none", "--no-cfg-fuzzing", "--features", "libfuzzer"];
  const where = ["--fuzz-dir", sources, "--target", host, "--target-dir", output];
  step(cargoFuzz, ["build", ...flags, ...where], { env: { ...process.env, ...profile } });
  return join(output, host, "debug");
}

function folderFor(kind, target) {
  const folder = join(output, kind, target);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Runs until the time is up or something is found. */
async function runOnce(binaries, target, seconds, log) {
  const dictionary = join(sources, "dictionaries", `${target}.dict`);
  const args = [
    `-max_total_time=${seconds}`,
    `-timeout=${SECONDS_PER_INPUT}`,
    `-max_len=${MAX_INPUT_BYTES}`,
    `-artifact_prefix=${folderFor("findings", target)}/`,
    "-print_final_stats=1",
    ...(existsSync(dictionary) ? [`-dict=${dictionary}`] : []),
    // libFuzzer writes only to the first.
    folderFor("corpus", target),
    join(sources, "seeds", target),
  ];
  const descriptor = openSync(log, "w");
  const child = spawn(join(binaries, target), args, { stdio: ["ignore", descriptor, descriptor] });
  const [status, signal] = await once(child, "exit");
  closeSync(descriptor);

  const printed = readFileSync(log, "utf8");
  const last = (pattern) => [...printed.matchAll(pattern)].at(-1)?.[1];
  const cause = last(/(panicked at .*)/g) ?? last(/SUMMARY: (.*)/g) ?? signal ?? `exit code ${status}`;
  return {
    runs: Number(last(/number_of_executed_units: (\d+)/g) ?? last(/^#(\d+)/gm) ?? 0),
    edges: Number(last(/ cov: (\d+)/g) ?? 0),
    finding: status === 0 ? null : { cause, input: last(/Test unit written to (.*)/g), log },
  };
}

async function fuzz(binaries, target, seconds) {
  say(`Fuzzing ${target} for ${seconds} s`);
  const end = Date.now() + seconds * 1000;
  const total = { target, runs: 0, edges: 0, findings: [] };
  while (Date.now() < end && total.findings.length < MAX_FINDINGS) {
    const log = join(folderFor("logs", target), `${total.findings.length + 1}.log`);
    const left = Math.max(1, Math.ceil((end - Date.now()) / 1000));
    const { runs, edges, finding } = await runOnce(binaries, target, left, log);
    total.runs += runs;
    total.edges = Math.max(total.edges, edges);
    if (!finding) break;
    total.findings.push(finding);
  }
  return total;
}

function report(results) {
  console.log("\n| Target | Runs | Edges covered | Findings |\n|---|--:|--:|--:|");
  for (const { target, runs, edges, findings } of results) {
    const numbers = [runs, edges, findings.length].map((number) => number.toLocaleString("en"));
    console.log(`| ${target} | ${numbers.join(" | ")} |`);
  }
  for (const { target, findings } of results) {
    for (const { cause, input, log } of findings) {
      console.log(`\n${target}: ${cause}\n  input: ${input ?? "not saved"}\n  log: ${log}`);
    }
  }
}

const { seconds, targets } = readArguments();
setUp();
const binaries = build(installCargoFuzz());

const waiting = [...targets];
const results = new Map();
async function work() {
  for (let target = waiting.shift(); target; target = waiting.shift()) {
    results.set(target, await fuzz(binaries, target, seconds));
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, work));
report(targets.map((target) => results.get(target)));
if ([...results.values()].some(({ findings }) => findings.length > 0)) {
  fail("Fix each finding, and keep its input in fuzz/seeds.");
}
