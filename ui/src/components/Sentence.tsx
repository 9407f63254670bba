import { visible } from "@/text/visible";

/** A sentence from the service, which puts commands and names between backticks. */
export function Sentence({ text }: { text: string }) {
  return visible(text)
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}
