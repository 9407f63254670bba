import { useState } from "react";
import { type OfferedTool, useTask } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { TextInput } from "@/components/Inputs";
import { t } from "@/i18n";
import { visible } from "@/text/visible";

export function AliasDialog({
  plugin,
  tool,
  onClose,
}: {
  plugin: string;
  tool: OfferedTool;
  onClose: () => void;
}) {
  const task = useTask();
  const [alias, setAlias] = useState(tool.alias ?? "");
  const save = () =>
    task.run("plugin.set_alias", { name: plugin, tool: tool.name, alias: alias.trim() || null }, onClose);
  return (
    <FormDialog
      title={t("tools_alias_title", { name: tool.name })}
      action={t("common_save")}
      task={task}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t("tools_alias_label")} note={t("tools_alias_note")}>
        {(labelling) => (
          <TextInput
            {...labelling}
            autoFocus
            placeholder={visible(tool.name)}
            value={alias}
            onChange={setAlias}
          />
        )}
      </Field>
    </FormDialog>
  );
}
