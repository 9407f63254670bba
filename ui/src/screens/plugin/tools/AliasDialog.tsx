import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type OfferedTool, useTask } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { TextInput } from "@/components/Inputs";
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
  const { t } = useTranslation();
  const task = useTask();
  const [alias, setAlias] = useState(tool.alias ?? "");
  const save = () =>
    task.run("plugin.set_alias", { name: plugin, tool: tool.name, alias: alias.trim() || null }, onClose);
  return (
    <FormDialog
      title={t("tools.alias.title", { name: tool.name })}
      action={t("common.save")}
      task={task}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t("tools.alias.label")} note={t("tools.alias.note")}>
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
