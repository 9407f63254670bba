// Servers that work on the open project's code.

import { npx, uvx } from "./entries.mjs";

const SERENA_CONFIG = {
  projects: [],
  agent_interface: "REPL",
  ls_specific_settings: { python: { ls_path: "pyright-langserver" } },
};
const repl = (session, code, expected) => session.call("serena_repl", { session: "survey", code }, expected);

function indexProject(session) {
  const order = { action: "index_folder", args: { path: session.project }, allow_state_change: true };
  return session.call("order", order, /"success":true/);
}

export default [
  {
    name: "git",
    entry: uvx("mcp-server-git"),
    async work(session) {
      const repo_path = session.project;
      session.write({ "notes.txt": session.name, "ignored.scratch": "The user's own rules ignore this." });
      await session.call("git_status", { repo_path }, /^(?!.*scratch).*notes.txt/s);
      await session.call("git_create_branch", { repo_path, branch_name: "notes" }, /Created/);
      await session.call("git_checkout", { repo_path, branch_name: "notes" }, /Switched/);
      await session.call("git_add", { repo_path, files: ["notes.txt"] }, /staged/i);
      await session.call("git_commit", { repo_path, message: "Add notes" }, /committed/);
    },
    afterRestart: (session) => session.call("git_log", { repo_path: "." }, /Survey User.*Add notes/s),
  },
  {
    name: "eslint",
    entry: npx("@eslint/mcp"),
    projectFiles: (name) => ({
      "eslint.config.js": `export default [{ rules: { "${name === "alpha" ? "no-unused-vars" : "prefer-template"}": "error" } }];\n`,
    }),
    async work(session) {
      const rule = session.name === "alpha" ? /no-unused-vars/ : /prefer-template/;
      await session.call("lint-files", { filePaths: [session.path("src/main.js")] }, rule);
    },
  },
  {
    name: "repomix",
    entry: npx("-y repomix --mcp"),
    varies: [/mcp-outputs\/\w+/g, /\b[0-9a-f]{16}\b/g],
    async work(session) {
      const said = await session.call("pack_codebase", { directory: session.project }, /outputFilePath/);
      session.read(said.match(/"outputFilePath": "([^"]+)"/)?.[1], /Greeting/);
      const outputId = said.match(/"outputId": "(\w+)"/)?.[1];
      await session.call("grep_repomix_output", { outputId, pattern: "_total" }, /prices/);
    },
  },
  {
    name: "serena",
    entry: uvx(
      "-p 3.13 --with pyright==1.1.403 --from serena-agent serena start-mcp-server --context claude-code --project-from-cwd",
    ),
    changes:
      "Run by uvx, where the README installs it as a tool; its language server is installed with it and named in `~/.serena`, as it would download that",
    programs: ["python=3.13"],
    builtFromSource: ["proxy-tools"],
    // Its cache holds the project's path.
    varies: [/document_symbols.pkl":"[^"]+/g],
    homeFiles: { ".serena/serena_config.yml": JSON.stringify(SERENA_CONFIG) },
    async work(session) {
      const name = `${session.name}_total`;
      await repl(session, `s.lsp.find_symbol("${name}")`, /prices.py/);
      const body = `def ${name}(prices): return 0`;
      await repl(session, `s.edit.replace_symbol_body("${name}", "src/prices.py", "${body}")`, /OK/);
      await repl(session, `s.mem.write_memory("style", "${session.name}")`, /written/);
    },
    afterRestart: (session) => repl(session, 's.mem.read_memory("style")', new RegExp(session.name)),
  },
  {
    name: "jcodemunch",
    entry: uvx("jcodemunch-mcp"),
    varies: [/duration_seconds\\":[\d.]+/g],
    before: indexProject,
    work: indexProject,
    afterRestart: (session) => session.call("order", { action: "list_repos" }, /symbol_count":5/),
  },
];
