// A server's entry in a client's file. `{home}` in it stands for the scratch home.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const runner = (command) => (words, env) => ({ command, args: words.split(" "), ...(env && { env }) });
export const npx = runner("npx");
export const uvx = runner("uvx");

/** For a server that does not limit its version of the Python SDK, and fails with version 2. */
export const OLD_SDK = { option: "--with mcp<2", change: "`--with mcp<2`, as it fails with the current SDK" };

const onPath = (program) => process.env.PATH.split(delimiter).map((folder) => join(folder, program));
export const CHROMIUM = onPath("chromium").find(existsSync) ?? "/usr/bin/chromium";
