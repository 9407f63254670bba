// The tests need PostgreSQL's programs, but no database of the system's.

import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Debian keeps the server's programs off PATH, in a folder for each version. */
const VERSIONS = "/usr/lib/postgresql";
const SETTINGS = "/etc/postgresql-common/createcluster.d";

export function postgresFolder() {
  const versions = existsSync(VERSIONS) ? readdirSync(VERSIONS) : [];
  const onPath = (process.env.PATH ?? "").split(delimiter);
  const folders = [...versions.map((version) => join(VERSIONS, version, "bin")), ...onPath];
  return folders.find((folder) => existsSync(join(folder, "initdb")));
}

const script = [
  `setting=${SETTINGS}/plugyard-tests.conf`,
  `trap 'rm -f "$setting"' EXIT`,
  "trap 'exit 1' HUP INT TERM",
  `mkdir -p ${SETTINGS} && echo 'create_main_cluster = false' > "$setting" && "$@"`,
];

/** Goes before apt, which would otherwise make a cluster and start it, now and at every boot. */
export const WITHOUT_CLUSTER = ["sh", "-c", script.join("; "), "sh"];
