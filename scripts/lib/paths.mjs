// Where the checkout keeps what it builds and downloads.

import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = resolve(fileURLToPath(new URL("../..", import.meta.url)));
export const targetFolder = resolve(checkout, process.env.CARGO_TARGET_DIR || "target");

const built = (name) => join(targetFolder, "debug", process.platform === "win32" ? `${name}.exe` : name);
export const cliBinary = built("plugyard");
export const appBinary = built("plugyard-app");

export const toolsFolder = resolve(checkout, process.env.PLUGYARD_TOOLS || ".tools");
/** Holds uv and uvx alone, so that putting it on PATH changes nothing else. */
export const uvFolder = join(toolsFolder, "bin");
