import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type IssuedToken, type Scope, useMethod, useTask } from "@/backend";
import { entryText } from "@/clients/entry";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/CodeBlock";
import { Copyable } from "@/components/Copyable";
import { CopyButton } from "@/components/CopyButton";
import { Dialog } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select, TextInput } from "@/components/Inputs";
import { Section, Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { describeScope } from "./scope";

export function NewTokenDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const task = useTask();
  const profiles = useMethod("profile.list", {}).data ?? [];
  const plugins = useMethod("plugin.list", {}).data ?? [];
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState(JSON.stringify({ kind: "all" }));
  const [issued, setIssued] = useState<IssuedToken | null>(null);
  if (issued) return <Issued issued={issued} onClose={onClose} />;

  const scopes: Scope[] = [
    { kind: "all" },
    ...profiles.map(({ name }): Scope => ({ kind: "profile", name })),
    ...plugins.map(({ name }): Scope => ({ kind: "plugin", name })),
  ];
  const options = scopes.map((scope) => ({ label: describeScope(scope, t), value: JSON.stringify(scope) }));
  const scope = scopes.find((scope) => JSON.stringify(scope) === chosen);
  return (
    <FormDialog
      title={t("tokens.add")}
      action={t("tokens.create")}
      isIncomplete={!name.trim() || !scope}
      task={task}
      onSubmit={() => scope && task.run("endpoint.add_client", { name: name.trim(), scope }, setIssued)}
      onClose={onClose}
    >
      <Field label={t("tokens.client")} note={t("common.nameNote")}>
        {(labelling) => (
          <TextInput
            {...labelling}
            autoFocus
            placeholder={t("tokens.example")}
            value={name}
            onChange={setName}
          />
        )}
      </Field>
      <Field label={t("tokens.scope")}>
        {(labelling) => <Select {...labelling} options={options} value={chosen} onChange={setChosen} />}
      </Field>
    </FormDialog>
  );
}

/** Escape does not close it, since the token cannot be shown again. */
function Issued({ issued: { name, token, url }, onClose }: { issued: IssuedToken; onClose: () => void }) {
  const { t } = useTranslation();
  const entry = url && entryText({ type: "http", url, headers: { Authorization: `Bearer ${token}` } });
  const done = (
    <Button variant="primary" onPress={onClose}>
      {t("common.done")}
    </Button>
  );
  return (
    <Dialog wide title={t("tokens.issued.title", { name })} footer={done}>
      <Stack>
        <Notice tone="caution" message={t("tokens.issued.once")} hint={t("tokens.issued.onceHint")} />
        <Copyable label={t("tokens.token")} text={token} />
        {entry ? (
          <Section
            title={t("tokens.issued.entry")}
            description={t("tokens.issued.entryText")}
            action={<CopyButton text={entry} />}
          >
            <CodeBlock text={entry} />
          </Section>
        ) : (
          <small>{t("tokens.issued.notListening")}</small>
        )}
      </Stack>
    </Dialog>
  );
}
