import { t } from "@/i18n";
import { visible } from "./visible";

export function displayName(plugin: { name: string; title: string | null }): string {
  return visible(plugin.title?.trim() || plugin.name);
}

export function catalogName(name: string): string {
  return name === "built-in" || name === "registry" ? t(`catalogs_name_${name}`) : visible(name);
}
