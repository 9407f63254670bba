/** How a permission, a setting's value and a command name the project that an AI client has open. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: it is a manifest's variable
export const PROJECT = "${CLIENT_PROJECT}";

/** The part below the project, which is empty for the project itself. Null for any other path. */
export function withinProject(path: string): string | null {
  if (path === PROJECT) return "";
  const isBelow = path.startsWith(`${PROJECT}/`) || path.startsWith(`${PROJECT}\\`);
  return isBelow ? path.slice(PROJECT.length + 1) : null;
}

export function inProject(part: string): string {
  return part === "" ? PROJECT : `${PROJECT}/${part}`;
}
