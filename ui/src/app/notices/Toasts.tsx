import { useEffect, useEffectEvent, useState } from "react";
import { useTask, useUnseen } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import type { Job } from "@/navigation";
import { TaskError } from "@/secrets/TaskError";
import styles from "./Notices.module.css";
import { UnseenChange } from "./UnseenChange";

const SHOWN_MS = 4000;

export type StartedJob = Job & { id: number };

export function Toasts({ jobs, onEnd }: { jobs: StartedJob[]; onEnd: (job: StartedJob) => void }) {
  const unseen = useUnseen();
  return (
    <div className={styles.anchor}>
      <div className={styles.toasts} aria-live="polite">
        {jobs.map((job) => (
          <Toast key={job.id} job={job} onEnd={() => onEnd(job)} />
        ))}
        {unseen.map((change) => (
          <UnseenChange key={change.id} unseen={change} />
        ))}
      </div>
    </div>
  );
}

/** Good news goes by itself. An error stays until it is closed. */
function Toast({ job, onEnd }: { job: Job; onEnd: () => void }) {
  const task = useTask();
  const { run } = task;
  const [outcome, setOutcome] = useState<string | null>(null);
  const end = useEffectEvent(onEnd);
  useEffect(() => job.start(run, (words) => (words ? setOutcome(words) : end())), [job, run]);
  useEffect(() => {
    if (outcome === null) return;
    const timer = setTimeout(end, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  return (
    <div className={styles.toast}>
      {task.error ? (
        <TaskError task={task} action={<Button onPress={onEnd}>{t("common_close")}</Button>} />
      ) : (
        <Notice tone={outcome ? "good" : "neutral"} message={outcome ?? job.doing} />
      )}
    </div>
  );
}
