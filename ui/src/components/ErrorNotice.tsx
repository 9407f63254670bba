import type { ReactNode } from "react";
import type { ApiError } from "@/backend";
import { Notice } from "./Notice";

export function ErrorNotice({ error, action }: { error: ApiError; action?: ReactNode }) {
  return <Notice role="alert" tone="danger" message={error.message} hint={error.hint} action={action} />;
}
