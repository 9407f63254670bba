import { useState } from "react";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { TextArea, TextInput } from "@/components/Inputs";
import { t } from "@/i18n";

export function AddKeyDialog({ onClose }: { onClose: () => void }) {
  const [key, setKey] = useState("");
  const [label, setLabel] = useState("");
  return (
    <FormDialog
      title={t("keys_add")}
      action={t("keys_trust")}
      isIncomplete={!key.trim()}
      onSubmit={(run) => run("trust.add", { key: key.trim(), label: label.trim() || null }, onClose)}
      onClose={onClose}
    >
      <Field label={t("keys_key")} note={t("keys_key_note")}>
        <TextArea autoFocus name="key" value={key} onChange={setKey} />
      </Field>
      <Field label={t("keys_label")} aside={t("common_optional")}>
        <TextInput name="label" value={label} onChange={setLabel} />
      </Field>
    </FormDialog>
  );
}
