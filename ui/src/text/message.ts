// Words the service's messages in the window's language, as `Message::in_language` does in Rust.

import type { Argument, KnownMessage, Message } from "@/backend";
import { language, plainNumber, serviceBundle } from "@/i18n";

/** Null if the catalog lacks that part of the message, or needs an argument that is not given. */
function format({ id, args }: Pick<KnownMessage, "id" | "args">, attribute?: "window" | "button") {
  const entry = serviceBundle().getMessage(id);
  const pattern = attribute ? entry?.attributes[attribute] : entry?.value;
  if (!pattern) return null;
  const variables = Object.entries(args).map(
    ([name, value]) => [name, typeof value === "number" ? plainNumber(value) : textOf(value)] as const,
  );
  const errors: Error[] = [];
  const text = serviceBundle().formatPattern(pattern, Object.fromEntries(variables), errors);
  return errors.length === 0 ? text : null;
}

function textOf(argument: Argument): string {
  if (typeof argument === "number") return String(argument);
  if (!Array.isArray(argument)) return say(argument);
  return argument.map(textOf).join(format({ id: "list_separator", args: {} }) ?? "");
}

/** A message without the lines below it. Plain text has no such parts, and is given whole. */
export function headlineOf(message: Message): string {
  if (typeof message === "string") return message;
  // The English value is the command line's wording. A translation has only the window's.
  return format(message, language() === "en" ? "window" : undefined) ?? message.english;
}

/** The lines below the headline: a list of particulars, or another program's output. */
export function detailsOf(message: Message): Message[] {
  return typeof message === "string" ? [] : (message.details ?? []);
}

/** A whole message, with each of its details on a line. */
export function say(message: Message): string {
  if (typeof message === "string") return message;
  return [headlineOf(message), ...detailsOf(message).map(say)].join("\n");
}

/** The label of a next step that the window can take for the user. */
export function buttonOf(step: KnownMessage): string | null {
  return format(step, "button");
}

/** The text of a message's argument. It is empty if the message has no such argument. */
export function argumentOf(message: Message, name: string): string {
  return textOf((typeof message === "string" ? undefined : message.args[name]) ?? "");
}

/** The messages without repeats. */
export function distinct(messages: Message[]): Message[] {
  return [...new Map(messages.map((message) => [say(message), message])).values()];
}
