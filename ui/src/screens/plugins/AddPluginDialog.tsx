import { FileText, FolderOpen } from "lucide-react";
import { type FormEvent, useId, useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigation } from "@/app/navigation";
import { type PathKind, pickPaths } from "@/backend";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/Inputs";
import { Row, Stack } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";

export function AddPluginDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const { review } = useNavigation();
  const form = useId();
  const [source, setSource] = useState("");
  const [link, setLink] = useState(false);

  const open = (chosen: string) => {
    onClose();
    review({ source: chosen, link });
  };
  const submit = (event: FormEvent) => {
    event.preventDefault();
    open(source.trim());
  };
  const pick = async (kind: PathKind) => {
    const [path] = await pickPaths(kind, t("add.title"));
    if (!path) return;
    // A folder waits in the form, where it can still be linked.
    if (kind === "directory") setSource(path);
    else open(path);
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
              <TextInput
                {...labelling}
                autoFocus
                name="source"
                placeholder={t("add.example")}
                value={source}
                onChange={setSource}
              />
            )}
          </Field>
          <Row>
            <Button icon={FileText} onPress={() => pick("file")}>
              {t("add.file")}
            </Button>
            <Button icon={FolderOpen} onPress={() => pick("directory")}>
              {t("add.folder")}
            </Button>
          </Row>
          <Checkbox
            label={t("add.link")}
            description={t("add.linkNote")}
            isSelected={link}
            onChange={setLink}
          />
        </Stack>
      </form>
    </Dialog>
  );
}
