import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Originals, type Removed, useMethod, useTask } from "@/backend";
import { EditedFile, Remarks } from "@/clients/Edits";
import { SavedDataList } from "@/clients/SavedDataList";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Stack } from "@/components/Layout";
import { Checkbox, Choice } from "@/components/Toggles";
import { TaskError } from "@/secrets/TaskError";

const ORIGINALS: Originals[] = ["keep", "restore", "forget"];

interface Props {
  name: string;
  onClose: () => void;
  onRemoved: () => void;
}

export function RemoveDialog(props: Props) {
  const { t } = useTranslation();
  const { name, onRemoved } = props;
  const [removed, setRemoved] = useState<Removed | null>(null);
  const settle = (reply: Removed) =>
    reply.secrets_pending > 0 || reply.clients?.skipped.length ? setRemoved(reply) : onRemoved();
  if (!removed) return <Proposal {...props} onReply={settle} />;
  return (
    <Dialog
      title={t("remove.done", { name })}
      onClose={onRemoved}
      footer={<Button onPress={onRemoved}>{t("common.close")}</Button>}
    >
      <Stack>
        {removed.secrets_pending > 0 && <p>{t("remove.pending", { count: removed.secrets_pending })}</p>}
        {removed.clients && <Remarks {...removed.clients} />}
      </Stack>
    </Dialog>
  );
}

function Proposal({ name, onClose, onReply }: Props & { onReply: (removed: Removed) => void }) {
  const { t } = useTranslation();
  const task = useTask();
  const [keepData, setKeepData] = useState(false);
  const [originals, setOriginals] = useState<Originals>("keep");
  const [wasAdopted, setWasAdopted] = useState(false);
  const asked = { name, keep_data: keepData, originals, digest: null };
  const preview = useMethod("plugin.preview_removal", asked, { live: true });
  const removal = preview.data;
  const busy = task.running !== null;
  const remove = () =>
    task.run("plugin.remove", { ...asked, digest: removal?.edits.digest ?? null }, onReply);
  const lookAgain = () => {
    task.cancel();
    void preview.refetch();
  };
  const footer = (
    <>
      <Button isDisabled={busy} onPress={onClose}>
        {t("common.cancel")}
      </Button>
      <Button
        variant="danger"
        isDisabled={!preview.isSuccess || preview.isFetching}
        isPending={busy}
        onPress={remove}
      >
        {t("common.remove")}
      </Button>
    </>
  );
  // The choice stays on screen also while the preview of one option fails.
  const choose = (chosen: Originals) => {
    setWasAdopted(true);
    setOriginals(chosen);
  };
  const mustKeepData = originals === "restore" && removal?.keeps_data === true;
  const hasOriginals = wasAdopted || removal?.has_originals;
  return (
    <Dialog
      wide={hasOriginals || Boolean(removal?.edits.files.length)}
      title={t("remove.title", { name })}
      onClose={busy ? undefined : onClose}
      footer={footer}
    >
      <Stack>
        <TaskError task={task} action={<Button onPress={lookAgain}>{t("common.retry")}</Button>} />
        <TaskError task={{ error: preview.error, retry: preview.refetch }} />
        <p>{t("remove.text")}</p>
        <Checkbox
          label={t("remove.keepData")}
          description={t("remove.keepDataNote")}
          isSelected={keepData || mustKeepData}
          isDisabled={mustKeepData}
          onChange={setKeepData}
        />
        <SavedDataList data={removal?.data ?? []} />
        {hasOriginals && (
          <Field label={t("remove.originals.label")}>
            {(labelling) => (
              <Choice
                {...labelling}
                options={ORIGINALS.map((value) => ({
                  value,
                  label: t(`remove.originals.${value}.label`),
                  description: t(`remove.originals.${value}.text`),
                }))}
                value={originals}
                onChange={choose}
              />
            )}
          </Field>
        )}
        {removal?.edits.files.map((edit) => (
          <EditedFile key={edit.file} edit={edit} />
        ))}
        {removal && <Remarks {...removal.edits} />}
      </Stack>
    </Dialog>
  );
}
