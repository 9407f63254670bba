// Servers that read and change files, or run programs.

import { npx, uvx } from "./entries.mjs";

export default [
  {
    name: "filesystem-dot",
    entry: npx("-y @modelcontextprotocol/server-filesystem ."),
    changes: "The folder is `.`",
    withoutRoots: "beta",
    async work(session) {
      await session.call("list_allowed_directories", {}, new RegExp(session.name));
      await session.call("list_directory", { path: "." }, /README/);
      await session.call("write_file", { path: "notes.txt", content: session.name }, /Success/);
      const edits = [{ oldText: "project", newText: "work" }];
      await session.call("edit_file", { path: session.path("README.md"), edits }, /\+The/);
      await session.call("create_directory", { path: "old" }, /Success/);
      await session.call("move_file", { source: "data/sales.csv", destination: "old/sales.csv" }, /Success/);
    },
    afterRestart: (session) =>
      session.call("read_text_file", { path: "notes.txt" }, new RegExp(session.name)),
  },
  {
    name: "filesystem-home",
    entry: npx("-y @modelcontextprotocol/server-filesystem ~"),
    changes: "The folder is `~`",
    // The server lets a client's roots replace its argument, so only a client without them works in `~`.
    withoutRoots: "beta",
    async work(session) {
      await session.call("list_allowed_directories", {}, /home/);
      await session.call("write_file", { path: session.path("notes.txt"), content: session.name }, /Success/);
      const hasRoots = session.name === "alpha";
      await session.call("read_text_file", { path: "~/Documents/todo.txt" }, hasRoots ? /denied/ : /plants/);
      await session.call(
        "write_file",
        { path: "~/list.txt", content: "Tea" },
        hasRoots ? /denied/ : /Success/,
      );
    },
  },
  {
    name: "desktop-commander",
    entry: npx("-y @wonderwhy-er/desktop-commander@latest"),
    varies: [/(PID|Process) \d+/g],
    before: (session) => session.call("set_config_value", { key: "fileReadLineLimit", value: 2 }, /Success/),
    async work(session) {
      await session.call("read_file", { path: session.path("src/main.js") }, /Reading 2 lines/);
      const line = { path: session.path("notes.txt"), content: `${session.name}\n`, mode: "append" };
      await session.call("write_file", line, /Success/);
      const command = "git log --format=%an && pwd";
      await session.call("start_process", { command, timeout_ms: 20_000 }, /Survey User/);
    },
  },
  {
    name: "shell",
    entry: uvx("mcp-shell-server", { ALLOW_COMMANDS: "ls,cat,pwd,grep,wc,touch,find" }),
    async work(session) {
      const execute = (command, expected) =>
        session.call("shell_execute", { command, directory: session.project }, expected);
      await execute(["touch", "made.txt"], /^$/);
      await execute(["ls", "-A"], /made.txt/);
      await execute(["grep", "-r", "total", "src"], /_total/);
    },
  },
  {
    name: "code-runner",
    entry: npx("-y mcp-server-code-runner@latest"),
    async work(session) {
      const python = "print(open('README.md').read()); open('out.txt', 'a').write('ran')";
      await session.call("run-code", { languageId: "python", code: python }, new RegExp(session.name));
      // A model saves a result in the temp folder, and then opens it.
      const save = `const file = require("path").join(require("os").tmpdir(), "${session.name}.txt");
        require("fs").writeFileSync(file, "a result"); console.log(file);`;
      const said = await session.call("run-code", { languageId: "javascript", code: save }, /\.txt/);
      session.read(said.match(/\/\S+\.txt/)?.[0], /a result/);
    },
  },
];
