import { useState } from "react";
import { type IssuedToken, type Scope, useMethod } from "@/backend";
import { entryText } from "@/clients/entry";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/CodeBlock";
import { Copyable } from "@/components/Copyable";
import { CopyButton } from "@/components/CopyButton";
import { Dialog } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select, TextInput } from "@/components/Inputs";
import { Section } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { describeScope } from "./scope";

export function NewTokenDialog({ onClose }: { onClose: () => void }) {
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
  const options = scopes.map((scope) => ({ label: describeScope(scope), value: JSON.stringify(scope) }));
  const scope = scopes.find((scope) => JSON.stringify(scope) === chosen);
  return (
    <FormDialog
      title={t("tokens_add")}
      action={t("tokens_create")}
      isIncomplete={!name.trim() || !scope}
      onSubmit={(run) => scope && run("endpoint.add_client", { name: name.trim(), scope }, setIssued)}
      onClose={onClose}
    >
      <Field label={t("tokens_client")} note={t("common_name_note")}>
        <TextInput autoFocus placeholder={t("tokens_example")} value={name} onChange={setName} />
      </Field>
      <Field label={t("tokens_scope")}>
        <Select options={options} value={chosen} onChange={setChosen} />
      </Field>
    </FormDialog>
  );
}

/** Escape does not close it, since the token cannot be shown again. */
function Issued({ issued: { name, token, url }, onClose }: { issued: IssuedToken; onClose: () => void }) {
  const entry = url && entryText({ type: "http", url, headers: { Authorization: `Bearer ${token}` } });
  const done = (
    <Button variant="primary" onPress={onClose}>
      {t("common_done")}
    </Button>
  );
  return (
    <Dialog wide title={t("tokens_issued_title", { name })} footer={done}>
      <Notice tone="caution" message={t("tokens_issued_once")} hint={t("tokens_issued_once_hint")} />
      <Copyable label={t("tokens_token")} text={token} />
      {entry ? (
        <Section
          title={t("tokens_issued_entry")}
          description={t("tokens_issued_entry_text")}
          action={<CopyButton text={entry} />}
        >
          <CodeBlock text={entry} />
        </Section>
      ) : (
        <small>{t("tokens_issued_not_listening")}</small>
      )}
    </Dialog>
  );
}
