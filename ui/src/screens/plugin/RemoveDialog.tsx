import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Removed, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Stack } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { TaskError } from "@/secrets/TaskError";

export function RemoveDialog({
  name,
  onClose,
  onRemoved,
}: {
  name: string;
  onClose: () => void;
  onRemoved: () => void;
}) {
  const { t } = useTranslation();
  const task = useTask();
  const [keepData, setKeepData] = useState(false);
  const [pending, setPending] = useState(0);
  const settle = ({ secrets_pending }: Removed) =>
    secrets_pending > 0 ? setPending(secrets_pending) : onRemoved();

  if (pending > 0) {
    return (
      <Dialog
        key="removed"
        title={t("remove.done", { name })}
        onClose={onRemoved}
        footer={<Button onPress={onRemoved}>{t("common.close")}</Button>}
      >
        <p>{t("remove.pending", { count: pending })}</p>
      </Dialog>
    );
  }
  const busy = task.running !== null;
  const footer = (
    <>
      <Button isDisabled={busy} onPress={onClose}>
        {t("common.cancel")}
      </Button>
      <Button
        variant="danger"
        isPending={busy}
        onPress={() => task.run("plugin.remove", { name, keep_data: keepData }, settle)}
      >
        {t("common.remove")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("remove.title", { name })} onClose={busy ? undefined : onClose} footer={footer}>
      <Stack>
        <TaskError task={task} />
        <p>{t("remove.text")}</p>
        <Checkbox
          label={t("remove.keepData")}
          description={t("remove.keepDataNote")}
          isSelected={keepData}
          onChange={setKeepData}
        />
      </Stack>
    </Dialog>
  );
}
