import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ApiError, Task } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import { obstacleInError } from "./obstacle";
import { SecretsDialog } from "./SecretsDialog";

/** A task's error. Where locked or missing secrets caused it, it asks for what they need and runs the task again. */
export function TaskError({ task: { error, retry }, action }: { task: Task; action?: ReactNode }) {
  const { t } = useTranslation();
  const [dismissed, setDismissed] = useState<ApiError | null>(null);
  if (!error) return null;
  const obstacle = obstacleInError(error);
  if (!obstacle) return <ErrorNotice error={error} action={action} />;

  const reopen = <Button onPress={() => setDismissed(null)}>{t(`secrets.fix.${obstacle}`)}</Button>;
  return (
    <>
      {/* The service's hint names a terminal command; here the button is the next step. */}
      <ErrorNotice error={{ ...error, hint: "" }} action={reopen} />
      {dismissed !== error && (
        <SecretsDialog reason={obstacle} onReady={retry} onClose={() => setDismissed(error)} />
      )}
    </>
  );
}
