import { FileText, FolderInput } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { pickPaths, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import group from "@/components/Group.module.css";
import { TextInput } from "@/components/Inputs";
import { Row } from "@/components/Layout";
import { useNavigation } from "@/navigation";

/** A row of the Versions tab: an update from another source than the plugin's own. */
export function UpdateFrom({ name }: { name: string }) {
  const { t } = useTranslation();
  const [isAsking, setAsking] = useState(false);
  return (
    <li className={group.item}>
      <FolderInput aria-hidden />
      <div className={group.text}>
        <strong>{t("updateFrom.title")}</strong>
        <small>{t("updateFrom.text")}</small>
      </div>
      <Button onPress={() => setAsking(true)}>{t("updateFrom.action")}</Button>
      {isAsking && <SourceDialog name={name} onClose={() => setAsking(false)} />}
    </li>
  );
}

function SourceDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const { t } = useTranslation();
  const { review } = useNavigation();
  const [from, setFrom] = useState("");
  const pick = async () => setFrom((await pickPaths("file", t("updateFrom.title")))[0] ?? from);
  const submit = () => {
    onClose();
    review({ update: name, from: from.trim() });
  };
  return (
    <FormDialog
      title={t("updateFrom.title")}
      action={t("add.review")}
      isIncomplete={!from.trim()}
      task={useTask()}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label={t("add.source")} note={t("updateFrom.note")}>
        {(labelling) => (
          <Row>
            <TextInput {...labelling} autoFocus value={from} onChange={setFrom} />
            <Button icon={FileText} onPress={pick}>
              {t("add.file")}
            </Button>
          </Row>
        )}
      </Field>
    </FormDialog>
  );
}
