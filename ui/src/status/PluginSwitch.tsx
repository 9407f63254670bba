import type { PluginSummary, Task } from "@/backend";
import { Switch } from "@/components/Toggles";
import { t } from "@/i18n";
import { displayName } from "@/text/names";

interface Props {
  plugin: PluginSummary;
  option: "enabled" | "auto_start";
  task: Task;
  /** In a list, whose column heading names and explains it. */
  bare?: boolean;
}

export function PluginSwitch({ plugin, option, task, bare }: Props) {
  const label = t(`switch_${option}_label`);
  return (
    <Switch
      name={option}
      bare={bare}
      label={bare ? `${label}: ${displayName(plugin)}` : label}
      description={bare ? undefined : t(`switch_${option}_${plugin.mode === "remote" ? "remote" : "text"}`)}
      isSelected={plugin[option]}
      onChange={(on) => task.run(`plugin.set_${option}`, { name: plugin.name, on })}
    />
  );
}
