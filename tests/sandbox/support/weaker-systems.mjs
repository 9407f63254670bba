// What to put before a command to run it as on a computer that lacks something. Nothing outside changes.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const inNamespace = (flags, setUp) => ["unshare", flags, "sh", "-c", `${setUp} && exec "$@"`, "sh"];
// The interpreter itself, since a shim may need the real home folder.
const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], {
  encoding: "utf8",
}).trim();

export const WITHOUT_USER_NAMESPACES = inNamespace("-r", "echo 0 > /proc/sys/user/max_user_namespaces");
export const WITH_ONLY_LOOPBACK = inNamespace("-rn", "ip link set lo up");
export const WITHOUT_LANDLOCK = [
  python,
  fileURLToPath(new URL("../fixtures/without_landlock.py", import.meta.url)),
];
