import { useState } from "react";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { TextArea, TextInput } from "@/components/Inputs";
import { t } from "@/i18n";

export function AddCatalogDialog({ onClose }: { onClose: () => void }) {
  const [location, setLocation] = useState("");
  const [key, setKey] = useState("");
  const [name, setName] = useState("");
  const catalog = { location: location.trim(), key: key.trim(), name: name.trim() || null };
  return (
    <FormDialog
      title={t("catalogs_add")}
      action={t("catalogs_confirm")}
      isIncomplete={!catalog.location || !catalog.key}
      onSubmit={(run) => run("catalog.add", catalog, onClose)}
      onClose={onClose}
    >
      <Field label={t("catalogs_location")} note={t("catalogs_location_note")}>
        <TextInput autoFocus value={location} onChange={setLocation} />
      </Field>
      <Field label={t("keys_key")} note={t("catalogs_key_note")}>
        <TextArea rows={2} value={key} onChange={setKey} />
      </Field>
      <Field label={t("common_name")} aside={t("common_optional")} note={t("common_name_note")}>
        <TextInput value={name} onChange={setName} />
      </Field>
    </FormDialog>
  );
}
