import type { ReactNode } from "react";
import type { ApiError } from "@/backend";
import { NextStep } from "./NextStep";
import { Notice } from "./Notice";

interface Props {
  error: ApiError;
  /** The place has its own control for the error's next step, which then gets no button. */
  hasOwnControl?: boolean;
  action?: ReactNode;
}

export function ErrorNotice({ error: { message, hint }, hasOwnControl, action }: Props) {
  const actions = (
    <>
      {!hasOwnControl && <NextStep step={hint} />}
      {action}
    </>
  );
  return <Notice role="alert" tone="danger" message={message} hint={hint} action={actions} />;
}
