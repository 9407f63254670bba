import type { Message } from "@/backend";
import { headlineOf, say } from "@/text/message";
import { visible, visibleLines } from "@/text/visible";
import { CodeBlock } from "./CodeBlock";

/** The catalogs put commands and names between backticks. */
function withCode(text: string) {
  return text
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

/** A message's headline, on one line. */
export function Sentence({ message }: { message: Message }) {
  return withCode(visible(headlineOf(message)));
}

/** A message's headline, where there is room for the line breaks that plain text may have. */
export function Headline({ message }: { message: Message }) {
  return <span style={{ whiteSpace: "pre-line" }}>{withCode(visibleLines(headlineOf(message)))}</span>;
}

export function Details({ lines }: { lines: Message[] }) {
  return lines.length > 0 && <CodeBlock text={lines.map(say).join("\n")} />;
}
