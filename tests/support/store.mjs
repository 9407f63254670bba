// Reads and ages a world's database, for what no command can do.

import { join } from "node:path";
import { stdoutOf } from "./programs.mjs";

export function askStore(world, sql) {
  return stdoutOf("sqlite3", ["-cmd", ".timeout 30000", join(world.state, "plugyard.db"), sql]);
}

/** As if the plugin's last update had been so many `days` ago. */
export function setUpdateAge(world, plugin, days) {
  const record = `json_set(record, '$.replaced_at', unixepoch('now', '-${days} days'))`;
  return askStore(world, `UPDATE previous_versions SET record = ${record} WHERE plugin = '${plugin}'`);
}
