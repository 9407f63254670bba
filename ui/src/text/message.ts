/** The service's messages are one sentence, then any output of another program. */
export function splitMessage(message: string): { headline: string; output: string } {
  const [headline = "", ...output] = message.split(/\r?\n/);
  return { headline, output: output.join("\n") };
}
