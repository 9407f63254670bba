// The soak's plugin. Its arguments are its name, a marker by which to find it, and perhaps `--with-child`.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [name, marker, flag] = process.argv.slice(2);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

const tools = {
  echo: ({ text, delay }, reply) => (delay ? setTimeout(reply, delay, text) : reply(text)),
  stall: () => {},
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name, version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: Object.keys(tools).map((tool) => ({ name: tool, inputSchema: { type: "object" } })),
  }),
};

function call(id, { name: tool, arguments: given, _meta }) {
  if (_meta?.progressToken !== undefined) {
    const params = { progressToken: _meta.progressToken, progress: 1, message: given.stamp };
    send({ method: "notifications/progress", params });
  }
  const reply = (text) => send({ id, result: { content: [{ type: "text", text: `${name} says ${text}` }] } });
  tools[tool](given, reply);
}

if (flag === "--with-child") {
  // In a session of its own, where a signal to the plugin's group does not reach it.
  const script = "while sleep 1; do :; done";
  spawn("sh", ["-c", script, "child", name, marker], { detached: true, stdio: "ignore" }).unref();
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method === "tools/call") call(id, params);
  else if (methods[method]) send({ id, result: methods[method](params) });
  else send({ id, error: { code: -32601, message: "Method not found" } });
});
