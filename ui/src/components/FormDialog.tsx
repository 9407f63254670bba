import { type FormEvent, type ReactNode, useId } from "react";
import type { Task } from "@/backend";
import { t } from "@/i18n";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorNotice } from "./ErrorNotice";
import { Stack } from "./Layout";
import { reveal } from "./reveal";

interface Props {
  title: string;
  /** The words on the button that submits. */
  action: string;
  isDestructive?: boolean;
  isIncomplete?: boolean;
  wide?: boolean;
  task: Task;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that ends in one call. It stays open while that runs, so that the reply is never lost. */
export function FormDialog({ title, action, isDestructive, isIncomplete, wide, task, ...props }: Props) {
  const form = useId();
  const busy = task.running !== null;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!busy) props.onSubmit();
  };
  const footer = (
    <>
      <Button isDisabled={busy} onPress={props.onClose}>
        {t("common_cancel")}
      </Button>
      <Button
        variant={isDestructive ? "danger" : "primary"}
        type="submit"
        form={form}
        isDisabled={isIncomplete}
        isPending={busy}
      >
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} wide={wide} onClose={busy ? undefined : props.onClose} footer={footer}>
      <form id={form} onSubmit={submit}>
        <Stack>
          {task.error && (
            <div ref={reveal}>
              <ErrorNotice error={task.error} />
            </div>
          )}
          {props.children}
        </Stack>
      </form>
    </Dialog>
  );
}
