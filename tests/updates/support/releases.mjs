// A publisher who puts one version after another in the same folder, and the commands that take them.

import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../support/files.mjs";
import { fixtureFiles, newFolder } from "../../support/plugins.mjs";
import { createPublisher } from "../../support/signing.mjs";
import { textOf } from "../../support/world.mjs";

export const ACCEPT = ["--yes", "--accept-changes"];

/**
 * `shared` goes into every version. A server reports its version as its label. That and its `args` are written into
 * its code, so that all versions have one command.
 */
export async function createReleases(world, shared = {}) {
  const publisher = await createPublisher(world);
  const folder = newFolder(world);

  /** `signer: null` leaves it unsigned. Other keys are those of `fixtureFiles`. */
  async function publish(version, options) {
    const { signer = publisher, args = [], ...manifest } = { ...shared, ...options };
    const key = signer && { publisher_key: signer.key };
    const prelude = `process.argv.push(...${JSON.stringify([`--label=${version}`, ...args])});\n`;
    const files = fixtureFiles(world, { version, ...key, ...manifest });
    files["server.mjs"] = prelude + files["server.mjs"];
    rmSync(folder, { recursive: true, force: true });
    writeFiles(folder, files);
    await signer?.signFolder(folder);
    return folder;
  }

  return { publisher, folder, publish };
}

/** Installs version 1.0.0, and returns the releases. */
export async function installFirst(world, shared, flags, options) {
  const releases = await createReleases(world, shared);
  await world.install(await releases.publish("1.0.0"), flags, options);
  return releases;
}

/** An update that must go through. */
export async function update(world, flags = ["--yes"], { name = "fixture", ...options } = {}) {
  const { updated, skipped } = await world.json(["update", name, ...flags], options);
  assert.deepEqual(skipped, []);
  return updated[0];
}

/** Why there is nothing to update. */
export async function reasonToStay(world, flags = ACCEPT, name = "fixture") {
  const { updated, skipped } = await world.json(["update", name, ...flags]);
  assert.deepEqual(updated, []);
  return skipped[0].reason;
}

/** The changes that need approval, each as `[kind, before, after]`. */
export async function waitingChanges(world, flags = []) {
  const { plugins } = await world.json(["update", "fixture", "--dry-run", ...flags]);
  return plugins[0].changes
    .filter((change) => change.needs_approval)
    .map(({ kind, before, after }) => [kind, before, after]);
}

export function show(world, name = "fixture") {
  return world.json(["show", name]);
}

export async function attentionOf(world, name) {
  return (await show(world, name)).attention.map(({ kind }) => kind);
}

/** Both what is recorded and what answers. */
export async function assertRuns(world, version, name = "fixture") {
  const seen = [(await show(world, name)).version, (await world.report(name)).label];
  assert.deepEqual(seen, [version, version]);
}

export async function noteOf(world) {
  return textOf(await world.call("fixture", "read_note"));
}

export async function tokenOf(world) {
  return [...(await world.report()).reversedToken].reverse().join("");
}

/** What the plugin has on disk, without the hashes in the names: `1.0.0`, `1.0.0.data`. */
export function versionsOnDisk(world) {
  return readdirSync(join(world.state, "plugins/fixture"))
    .map((name) => name.replace(/-[0-9a-f]+/, ""))
    .sort();
}

export function secretFileOf(publisher) {
  return publisher.keyFile.replace(/pub$/, "key");
}
