/** Whether every word of the query is in one of the texts. */
export function matches(query: string, texts: (string | null)[]): boolean {
  const haystack = texts.join("\n").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}
