import type { Opened } from "@/backend";

function pathOf(line: string): string | undefined {
  if (!/^file:\/\/(localhost)?\//i.test(line)) return undefined;
  try {
    return decodeURIComponent(new URL(line).pathname).replace(/^\/(?=[A-Za-z]:)/, "");
  } catch {
    return undefined;
  }
}

/**
 * The files or the install link that pasted text stands for. Anything else gives none: it could be a password.
 * `isFileList` says that a file manager copied it, which may give plain paths.
 */
export function openedBy(text: string, isFileList = false): Opened[] {
  const lines = text.split(/[\r\n]+/).flatMap((line) => (/^\s*(#|$)/.test(line) ? [] : [line.trim()]));
  const [first = ""] = lines;
  if (lines.length === 1 && /^plugyard:/i.test(first)) return [{ kind: "link", link: first }];
  const paths = lines.map((line) => (isFileList && line.startsWith("/") ? line : pathOf(line)));
  if (!paths.every((path) => path !== undefined)) return [];
  // As in a drop, a signature stands for the file that it signs.
  return paths.map((path) => ({ kind: "file", path: path.replace(/\.minisig$/, "") }));
}
