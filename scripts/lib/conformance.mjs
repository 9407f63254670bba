// The official MCP conformance suite.

import { join } from "node:path";
import { installLockedProject } from "./locked-project.mjs";
import { checkout, toolsFolder } from "./paths.mjs";

const pinned = join(checkout, "tests/conformance/suite");
const installed = join(toolsFolder, "conformance");

export const suiteFolder = join(installed, "node_modules/@modelcontextprotocol/conformance");

export function installConformanceSuite() {
  installLockedProject(pinned, installed);
}
