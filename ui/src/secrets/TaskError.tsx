import { type ReactNode, useEffect, useState } from "react";
import type { Task } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import { reveal } from "@/components/reveal";
import { t } from "@/i18n";
import { obstacleInError } from "./obstacle";
import { SecretsDialog } from "./parts";

interface Props {
  task: Pick<Task, "error" | "retry">;
  hasOwnControl?: boolean;
  action?: ReactNode;
}

/** A task's error. Where locked or missing secrets caused it, it asks for what they need and runs the task again. */
export function TaskError({ task: { error, retry }, ...notice }: Props) {
  const [asking, setAsking] = useState(false);
  // Not in the first render: a dialog that mounts together with its parent dialog ends up behind it.
  useEffect(() => setAsking(error !== null), [error]);
  if (!error) return null;

  const obstacle = obstacleInError(error);
  if (!obstacle) return <ErrorNotice error={error} {...notice} />;

  const reopen = <Button onPress={() => setAsking(true)}>{t(`secrets_fix_${obstacle}`)}</Button>;
  return (
    <>
      {/* The button is the next step. */}
      <ErrorNotice hasOwnControl error={{ ...error, hint: "" }} action={reopen} />
      {asking && <SecretsDialog reason={obstacle} onReady={retry} onClose={() => setAsking(false)} />}
    </>
  );
}

/** A task's error in a long dialog, which scrolls into view as it appears. */
export function RevealedTaskError(props: Props) {
  return (
    props.task.error && (
      <div ref={reveal}>
        <TaskError {...props} />
      </div>
    )
  );
}
