// Servers that write or convert documents.

import { pathToFileURL } from "node:url";
import { OLD_SDK, uvx } from "./entries.mjs";

export default [
  {
    name: "word",
    entry: uvx("--from office-word-mcp-server word_mcp_server"),
    async work(session) {
      await session.call("create_document", { filename: "report.docx", title: "Report" }, /created/);
      await session.call(
        "add_paragraph",
        { filename: "report.docx", text: `About ${session.name}` },
        /added/,
      );
      session.read("report.docx", /About/);
    },
    afterRestart: (session) =>
      session.call("get_document_text", { filename: "report.docx" }, new RegExp(session.name)),
  },
  {
    name: "powerpoint",
    entry: uvx(`${OLD_SDK.option} --from office-powerpoint-mcp-server ppt_mcp_server`),
    changes: OLD_SDK.change,
    async work(session) {
      const presentation_id = "talk";
      await session.call("create_presentation", { id: presentation_id }, /Created/);
      await session.call("add_slide", { presentation_id, title: `About ${session.name}` }, /Added/);
      await session.call("save_presentation", { presentation_id, file_path: "talk.pptx" }, /saved/);
    },
    afterRestart: (session) =>
      session.call("open_presentation", { file_path: "talk.pptx" }, /slide_count": 1/),
  },
  {
    name: "excel",
    entry: uvx("excel-mcp-server stdio --allow-dir {home}/Documents"),
    changes: "The folder is `~/Documents`",
    async work(session) {
      const path = `${session.home}/Documents/${session.name}.xlsx`;
      await session.call("create_workbook", { path, sheets: ["Sales"] }, /xlsx/);
      await session.call("write_range", { path, sheet: "Sales", at: "A1", rows: [[session.name, 4]] }, /A1/);
    },
    afterRestart: (session) =>
      session.call("read_range", { path: `${session.home}/Documents/alpha.xlsx`, sheet: "Sales" }, /alpha/),
  },
  {
    name: "markitdown",
    entry: uvx("markitdown-mcp"),
    changes: "Run by uvx, where the README installs it with pip",
    work: (session) =>
      session.call(
        "convert_to_markdown",
        { uri: pathToFileURL(session.path("data/sales.csv")).href },
        /\| item/,
      ),
  },
];
