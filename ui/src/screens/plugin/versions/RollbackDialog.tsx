import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type PreviousVersion, type Risk, useTask } from "@/backend";
import { ChangeList } from "@/changes/ChangeList";
import { FormDialog } from "@/components/FormDialog";
import { Checkbox } from "@/components/Toggles";
import { useArmed } from "@/components/useArmed";

interface Props {
  name: string;
  previous: PreviousVersion;
  onClose: () => void;
}

export function RollbackDialog({ name, previous: { version, changes, has_data }, onClose }: Props) {
  const { t } = useTranslation();
  const task = useTask();
  const armed = useArmed();
  const [restoreData, setRestoreData] = useState(false);
  const accepts: Risk[] = changes.some((change) => change.needs_approval) ? ["changes"] : [];
  return (
    <FormDialog
      wide
      title={t("rollback.title", { name, version })}
      action={t("rollback.confirm")}
      isDestructive={restoreData}
      isIncomplete={!armed}
      task={task}
      onSubmit={() => task.run("update.rollback", { name, restore_data: restoreData, accepts }, onClose)}
      onClose={onClose}
    >
      <p>{t("rollback.text")}</p>
      <ChangeList changes={changes} />
      {has_data && (
        <Checkbox
          label={t("rollback.restoreData")}
          description={t("rollback.restoreDataNote")}
          isSelected={restoreData}
          onChange={setRestoreData}
        />
      )}
    </FormDialog>
  );
}
