// The packages under test, and an older one to upgrade from.

import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bundle } from "../../../scripts/lib/bundle.mjs";
import { cliBinary } from "../../../scripts/lib/paths.mjs";
import { stdoutOf } from "../../support/programs.mjs";

/** The debug build's packages, or `PLUGYARD_DEB` and the .rpm beside it. The .deb is in the world's `work`. */
export function findPackages(world) {
  const given = process.env.PLUGYARD_DEB;
  const paths = given
    ? [given, ...readdirSync(dirname(given)).map((name) => join(dirname(given), name))]
    : bundle(dirname(cliBinary), world.folder("packages"), { quick: true });
  const [original, rpm] = [".deb", ".rpm"].map((ending) => paths.find((path) => path.endsWith(ending)));
  const deb = join(world.work, "current.deb");
  copyFileSync(original, deb);
  return { deb, rpm };
}

export async function fieldOf(deb, name) {
  return (await stdoutOf("dpkg-deb", ["--field", deb, name])).trim();
}

/** The same package, with an earlier version written into its binaries. */
export async function olderPackage(world, deb) {
  const tree = join(world.root, "older");
  await stdoutOf("dpkg-deb", ["--raw-extract", deb, tree]);
  // Only the first four bytes: an optimised build holds those in its code, apart from the rest.
  const current = (await fieldOf(deb, "Version")).slice(0, 4);
  const earlier = current.replace(/[1-9]/, (digit) => digit - 1);
  for (const file of ["DEBIAN/control", "usr/bin/plugyard", "usr/bin/plugyard-app"]) {
    const bytes = readFileSync(join(tree, file));
    for (let at = bytes.indexOf(current); at >= 0; at = bytes.indexOf(current, at)) bytes.write(earlier, at);
    writeFileSync(join(tree, file), bytes);
  }
  rmSync(join(tree, "DEBIAN/md5sums"));
  const older = join(world.work, "older.deb");
  await stdoutOf("dpkg-deb", ["--root-owner-group", "-Znone", "--build", tree, older]);
  return older;
}
