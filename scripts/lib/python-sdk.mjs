// The official Python SDK of MCP, as a client and a server for the tests.

import { join } from "node:path";
import { ask, step } from "./commands.mjs";
import { toolsFolder, uvFolder } from "./paths.mjs";

const sdk = (version, extras = "") => {
  const venv = join(toolsFolder, `mcp-${version}`);
  return { venv, python: join(venv, "bin/python"), requirement: `mcp${extras}==${version}` };
};

export const CURRENT_SDK = sdk("2.4.1");
/** The last one with a WebSocket server. */
export const WEBSOCKET_SDK = sdk("1.30.0", "[ws]");

/** Needs `installUv` first. */
export function installPythonSdks() {
  const uv = join(uvFolder, "uv");
  for (const { venv, python, requirement } of [CURRENT_SDK, WEBSOCKET_SDK]) {
    if (ask(python, ["-c", "import mcp.server"]) !== null) continue;
    step("python3", ["-m", "venv", "--clear", "--without-pip", venv]);
    step(uv, [
      "pip",
      "install",
      "--python",
      python,
      "--only-binary=:all:",
      "--compile-bytecode",
      requirement,
    ]);
  }
}
