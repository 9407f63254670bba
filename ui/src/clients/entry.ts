import type { JsonValue } from "@/backend";

/** A client's MCP settings with one server in them, each of its keys on a line. */
export function entryText(server: Record<string, JsonValue>): string {
  const inLine = (value: JsonValue) =>
    JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");
  const keys = Object.entries(server).map(([key, value]) => `      "${key}": ${inLine(value)}`);
  return ["{", '  "mcpServers": {', '    "plugyard": {', keys.join(",\n"), "    }", "  }", "}"].join("\n");
}
