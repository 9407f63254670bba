import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Account, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { TaskError } from "@/secrets/TaskError";

export function DisconnectDialog({ account, onClose }: { account: Account; onClose: () => void }) {
  const { t } = useTranslation();
  const task = useTask();
  const [isUnconfirmed, setUnconfirmed] = useState(false);
  const words = { name: account.plugin, provider: account.provider ?? t("disconnect.someProvider") };

  if (isUnconfirmed) {
    const done = <Button onPress={onClose}>{t("common.done")}</Button>;
    return (
      <Dialog key="unconfirmed" title={t("disconnect.done", words)} onClose={onClose} footer={done}>
        <Notice
          role="alert"
          tone="caution"
          message={t("disconnect.unconfirmed", words)}
          hint={t("disconnect.unconfirmedHint", words)}
        />
      </Dialog>
    );
  }

  const busy = task.running !== null;
  const disconnect = () =>
    task.run("account.sign_out", { name: account.plugin }, ({ was_signed_in, revoked }) =>
      was_signed_in && !revoked ? setUnconfirmed(true) : onClose(),
    );
  const footer = (
    <>
      <Button isDisabled={busy} onPress={onClose}>
        {t("common.cancel")}
      </Button>
      <Button variant="danger" isPending={busy} onPress={disconnect}>
        {t("disconnect.confirm")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("disconnect.title", words)} onClose={busy ? undefined : onClose} footer={footer}>
      <Stack>
        <TaskError task={task} />
        <p>{t("disconnect.text", words)}</p>
      </Stack>
    </Dialog>
  );
}
