import { open } from "@tauri-apps/plugin-dialog";

export type PathKind = "file" | "directory";

/** Shows the system's picker. Empty when it is dismissed. */
export async function pickPaths(kind: PathKind, title: string, multiple = false): Promise<string[]> {
  const picked = await open({ title, multiple, directory: kind === "directory" });
  return picked === null ? [] : [picked].flat();
}
