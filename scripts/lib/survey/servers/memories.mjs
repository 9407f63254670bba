// Servers that remember: beside their code, in the home folder, or for one session.

import { npx, uvx } from "./entries.mjs";

const entity = (name) => ({ entities: [{ name, entityType: "fact", observations: [`About ${name}`] }] });

export default [
  {
    name: "memory",
    entry: npx("-y @modelcontextprotocol/server-memory"),
    before: (session) => session.call("create_entities", entity("earlier"), /earlier/),
    async work(session) {
      await session.call("create_entities", entity(session.name), /About/);
      await session.call("read_graph", {}, /earlier.*alpha/s);
    },
    afterRestart: (session) => session.call("read_graph", {}, /earlier.*alpha.*beta/s),
  },
  {
    name: "sequential-thinking",
    entry: npx("-y @modelcontextprotocol/server-sequential-thinking"),
    async work(session) {
      for (const thoughtNumber of [1, 2]) {
        const thought = { thought: session.name, thoughtNumber, totalThoughts: 2, nextThoughtNeeded: true };
        await session.call("sequentialthinking", thought, new RegExp(`HistoryLength": ${thoughtNumber}`));
      }
    },
  },
  {
    name: "basic-memory",
    entry: uvx("--prerelease=allow basic-memory mcp"),
    programs: ["python=3.13"],
    builtFromSource: ["pybars3", "pymeta3"],
    before: (session) =>
      session.call("write_note", { title: "Earlier", content: "Green tea", directory: "notes" }, /Created/),
    async work(session) {
      const note = { title: session.name, content: `About ${session.name}`, directory: "notes" };
      await session.call("write_note", note, /Created/);
      await session.call("read_note", { identifier: "Earlier" }, /Green tea/);
    },
    afterRestart: (session) => session.call("read_note", { identifier: "alpha" }, /About alpha/),
  },
  {
    name: "everything",
    entry: npx("-y @modelcontextprotocol/server-everything"),
    async work(session) {
      await session.call("get-roots-list", {}, new RegExp(session.name));
      await session.call("get-tiny-image", {}, /image\/png/);
      await session.call("get-structured-content", { location: "Chicago" }, /temperature/);
    },
  },
  {
    name: "time",
    entry: uvx("mcp-server-time"),
    async work(session) {
      const zones = { source_timezone: "Asia/Tokyo", target_timezone: "Asia/Kolkata" };
      await session.call("convert_time", { ...zones, time: "12:00" }, /08:30/);
    },
  },
];
