import type { ReactNode } from "react";

import type { ApiError } from "@/backend";
import { explain } from "@/text/service";
import { Notice } from "./Notice";

interface Props {
  error: ApiError;
  /** In place of the error's own next step. */
  hint?: string;
  action?: ReactNode;
}

export function ErrorNotice({ error, hint, action }: Props) {
  const explained = explain(error);
  return <Notice role="alert" tone="danger" {...explained} hint={hint ?? explained.hint} action={action} />;
}
