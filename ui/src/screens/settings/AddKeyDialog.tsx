import { type FormEvent, useId, useState } from "react";
import { useTranslation } from "react-i18next";
import { useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Field } from "@/components/Field";
import { TextArea, TextInput } from "@/components/Inputs";
import { Stack } from "@/components/Layout";
import { TaskError } from "@/secrets/TaskError";

export function AddKeyDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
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
      <Button onPress={onClose}>{t("common.cancel")}</Button>
      <Button
        variant="primary"
        type="submit"
        form={form}
        isDisabled={!key.trim()}
        isPending={task.running !== null}
      >
        {t("keys.trust")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("keys.add")} onClose={onClose} footer={footer}>
      <form id={form} onSubmit={submit}>
        <Stack>
          {/* The service's hint for a bad key offers a path, which only the command line takes. */}
          {task.error?.code === "invalid-key" ? (
            <ErrorNotice error={task.error} hint={t("nextStep.invalid-key")} />
          ) : (
            <TaskError task={task} />
          )}
          <Field label={t("keys.key")} note={t("keys.keyNote")}>
            {(labelling) => <TextArea {...labelling} autoFocus name="key" value={key} onChange={setKey} />}
          </Field>
          <Field label={t("keys.label")} aside={t("common.optional")}>
            {(labelling) => <TextInput {...labelling} name="label" value={label} onChange={setLabel} />}
          </Field>
        </Stack>
      </form>
    </Dialog>
  );
}
