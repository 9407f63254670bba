import { useState } from "react";
import type { OfferedTool } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { TextInput } from "@/components/Inputs";
import { t } from "@/i18n";
import { visible } from "@/text/visible";

interface Props {
  plugin: string;
  tool: OfferedTool;
  onClose: () => void;
}

export function AliasDialog({ plugin, tool, onClose }: Props) {
  const [alias, setAlias] = useState(tool.alias ?? "");
  const change = { name: plugin, tool: tool.name, alias: alias.trim() || null };
  return (
    <FormDialog
      title={t("tools_alias_title", { name: tool.name })}
      action={t("common_save")}
      onSubmit={(run) => run("plugin.set_alias", change, onClose)}
      onClose={onClose}
    >
      <Field label={t("tools_alias_label")} note={t("tools_alias_note")}>
        <TextInput autoFocus placeholder={visible(tool.name)} value={alias} onChange={setAlias} />
      </Field>
    </FormDialog>
  );
}
