/** The service's messages are one sentence, then any output of another program. */
export function splitMessage(message: string): { headline: string; output: string } {
  const [headline = "", ...output] = message.split(/\r?\n/);
  return { headline, output: output.join("\n") };
}

export function splitSentences(text: string): string[] {
  return text.replace(/([.?]) +/g, "$1\n").split("\n");
}

/** Full-width punctuation brings its own space. */
export function joinSentences(sentences: string[]): string {
  return sentences
    .filter(Boolean)
    .reduce((text, next) => (text === "" || /[。？：]$/.test(text) ? text + next : `${text} ${next}`), "");
}
