// Runs a file of tests as an ordinary user who can install packages without changing the machine.

import { chmodSync, chownSync } from "node:fs";
import { delimiter, join } from "node:path";
import { checkout } from "../../../scripts/lib/paths.mjs";
import { NOBODY, otherUser } from "../../sandbox/support/rerun.mjs";
import { writeFiles } from "../../support/files.mjs";
import { stdoutOf } from "../../support/programs.mjs";

const NAMESPACES = ["--map-current-user", "--keep-caps", "--pid", "--fork", "--kill-child", "--mount-proc"];

/** Root hands over to `nobody`, and shows it the checkout and Node, since root's home is closed. */
async function ordinaryUser(world) {
  if (process.getuid() !== 0) return { prefix: [], folder: checkout, node: process.execPath };
  const folder = world.folder("checkout");
  const node = join(writeFiles(world.folder("node"), { node: "" }), "node");
  await stdoutOf("chmod", ["-R", "a+rX", world.work, join(node, "..")]);
  chmodSync(world.root, 0o711);
  chownSync(world.folder("layers"), NOBODY, NOBODY);
  const script = 'mount --bind -o ro "$1" "$2" && mount --bind -o ro "$3" "$4" && shift 4 && exec "$@"';
  const mounts = ["unshare", "--mount", "sh", "-c", script, "sh", checkout, folder, process.execPath, node];
  return { prefix: [...mounts, ...(await otherUser())], folder, node };
}

/** `file` is below tests/installed. It can read the world's `work` folder. Returns the runner's report. */
export async function assertPassesInPrivateSystem(world, file, variables) {
  const { prefix, folder, node } = await ordinaryUser(world);
  const here = join(folder, "tests/installed");
  const layers = world.folder("layers");
  const path = ["/usr/bin", "/usr/sbin", "/bin", "/sbin", join(node, "..")].join(delimiter);
  const env = Object.entries({ ...variables, HOME: layers, TMPDIR: layers, PATH: path }).map((pair) =>
    pair.join("="),
  );
  const [program, ...args] = [
    ...[...prefix, "env", "-i", ...env, "unshare", ...NAMESPACES],
    ...["sh", join(here, "support/private-system.sh"), layers],
    ...[node, "--test-reporter=spec", join(here, file)],
  ];
  return stdoutOf(program, args);
}
