import { visible } from "./visible";

export function displayName(plugin: { name: string; title: string | null }): string {
  return visible(plugin.title?.trim() || plugin.name);
}
