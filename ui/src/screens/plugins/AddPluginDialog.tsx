import { FileText, FolderOpen } from "lucide-react";
import { type FormEvent, type KeyboardEvent, useId, useState } from "react";
import { useTranslation } from "react-i18next";
import { type PathKind, pickPaths } from "@/backend";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { TextArea, TextInput } from "@/components/Inputs";
import { Row, Stack } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { useNavigation } from "@/navigation";

/** Text that has several lines, or is going to: JSON, TOML, YAML or a continued command. */
const SNIPPET = /\n|^[[{"]|[:\\]$/;

export function AddPluginDialog({ pasted = "", onClose }: { pasted?: string; onClose: () => void }) {
  const { t } = useTranslation();
  const { review } = useNavigation();
  const form = useId();
  const [source, setSource] = useState(pasted);
  const [name, setName] = useState("");
  const [link, setLink] = useState(false);

  const open = (chosen: string, isTyped: boolean) => {
    onClose();
    review({ source: chosen, link, isTyped, name: name.trim() || undefined });
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (source.trim()) open(source.trim(), true);
  };
  const submitOneLine = (event: KeyboardEvent) => {
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
    if (isEnter && !SNIPPET.test(source.trim())) submit(event);
  };
  const pick = async (kind: PathKind) => {
    const [path] = await pickPaths(kind, t("add.title"));
    if (!path) return;
    // A folder waits in the form, where it can still be linked.
    if (kind === "directory") setSource(path);
    else open(path, false);
  };

  const footer = (
    <>
      <Button onPress={onClose}>{t("common.cancel")}</Button>
      <Button variant="primary" type="submit" form={form} isDisabled={!source.trim()}>
        {t("add.review")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("add.title")} onClose={onClose} footer={footer}>
      <form id={form} onSubmit={submit}>
        <Stack>
          <Field label={t("add.source")} note={t("add.sourceNote")}>
            {(labelling) => (
              <TextArea
                rows={7}
                onKeyDown={submitOneLine}
                {...labelling}
                autoFocus
                name="source"
                placeholder={t("add.example")}
                value={source}
                onChange={setSource}
              />
            )}
          </Field>
          <Stack gap="tight">
            <Row>
              <Button icon={FileText} onPress={() => pick("file")}>
                {t("add.file")}
              </Button>
              <Button icon={FolderOpen} onPress={() => pick("directory")}>
                {t("add.folder")}
              </Button>
            </Row>
            <small>{t("add.fileNote")}</small>
          </Stack>
          <Checkbox
            label={t("add.link")}
            description={t("add.linkNote")}
            isSelected={link}
            onChange={setLink}
          />
          <Disclosure title={t("installAs.title")}>
            <Field label={t("common.name")} note={t("common.nameNote")}>
              {(labelling) => <TextInput {...labelling} value={name} onChange={setName} />}
            </Field>
          </Disclosure>
        </Stack>
      </form>
    </Dialog>
  );
}
