import type { LucideIcon } from "lucide-react";
import type { JsonValue, Task } from "@/backend";
import { Button } from "@/components/Button";
import { Row } from "@/components/Layout";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";
import { ResultView } from "./ResultView";

interface Props {
  /** The words on the button that submits. */
  action: string;
  icon?: LucideIcon;
  isDestructive?: boolean;
  task: Task;
  result: JsonValue | undefined;
}

/** The end of a form that tries a tool, a prompt or a resource. */
export function SubmitAndResult({ action, icon, isDestructive, task, result }: Props) {
  return (
    <>
      <Row>
        <Button
          variant={isDestructive ? "danger" : "primary"}
          type="submit"
          icon={icon}
          isPending={task.running !== null}
        >
          {action}
        </Button>
        {task.running && <Button onPress={task.cancel}>{t("common_cancel")}</Button>}
      </Row>
      <TaskError task={task} />
      {result !== undefined && <ResultView result={result} />}
    </>
  );
}
