// Hands a scenario to driver.mjs, which has the SDKs loaded already, and prints how it went.
// Arguments: the driver's socket, and the server's URL. The suite gives the rest in the environment.

import { connect } from "node:net";

const [socket, url] = process.argv.slice(2);
const task = {
  url,
  scenario: process.env.MCP_CONFORMANCE_SCENARIO,
  revision: process.env.MCP_CONFORMANCE_PROTOCOL_VERSION,
  context: JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}"),
};
const driver = connect(socket);
driver.write(`${JSON.stringify(task)}\n`);
driver.pipe(process.stdout);
