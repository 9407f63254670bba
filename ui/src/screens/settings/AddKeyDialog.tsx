import { type FormEvent, useId, useState } from "react";
import { useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Field } from "@/components/Field";
import { TextArea, TextInput } from "@/components/Inputs";
import { Stack } from "@/components/Layout";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";

export function AddKeyDialog({ onClose }: { onClose: () => void }) {
  const task = useTask();
  const form = useId();
  const [key, setKey] = useState("");
  const [label, setLabel] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    task.run("trust.add", { key: key.trim(), label: label.trim() || null }, onClose);
  };
  const footer = (
    <>
      <Button onPress={onClose}>{t("common_cancel")}</Button>
      <Button
        variant="primary"
        type="submit"
        form={form}
        isDisabled={!key.trim()}
        isPending={task.running !== null}
      >
        {t("keys_trust")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("keys_add")} onClose={onClose} footer={footer}>
      <form id={form} onSubmit={submit}>
        <Stack>
          {/* The service's hint for a bad key offers a path, which only the command line takes. */}
          {task.error?.code === "invalid-key" ? (
            <ErrorNotice error={task.error} hint={t("next_step_invalid-key")} />
          ) : (
            <TaskError task={task} />
          )}
          <Field label={t("keys_key")} note={t("keys_key_note")}>
            {(labelling) => <TextArea {...labelling} autoFocus name="key" value={key} onChange={setKey} />}
          </Field>
          <Field label={t("keys_label")} aside={t("common_optional")}>
            {(labelling) => <TextInput {...labelling} name="label" value={label} onChange={setLabel} />}
          </Field>
        </Stack>
      </form>
    </Dialog>
  );
}
