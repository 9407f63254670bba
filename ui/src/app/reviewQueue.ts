import type { Source } from "./navigation";

/** A source that is already open or waiting is not queued again. */
export function enqueue(queue: Source[], added: Source): Source[] {
  return queue.some(({ source }) => source === added.source) ? queue : [...queue, added];
}
