import type { ReactNode } from "react";
import type { ApiError } from "@/backend";
import { t } from "@/i18n";
import { Button } from "./Button";
import { ErrorNotice } from "./ErrorNotice";
import styles from "./Loaded.module.css";

interface Props<T> {
  query: { data: T | undefined; error: ApiError | null; refetch: () => void };
  /** About how many rows the data takes, for the placeholder. */
  rows?: number;
  children: (data: T) => ReactNode;
}

/** A query's data, or its loading or error state. */
export function Loaded<T>({ query: { data, error, refetch }, rows = 3, children }: Props<T>) {
  // The app's banner reports an outage; what was loaded stays, with anything typed into it.
  if (data !== undefined && (!error || error.code === "service-unavailable")) return children(data);
  if (error)
    return (
      <ErrorNotice error={error} action={<Button onPress={() => refetch()}>{t("common_retry")}</Button>} />
    );
  return (
    <div role="status" aria-label={t("common_loading")} className={styles.skeleton}>
      {Array.from({ length: rows }, (_, row) => (
        <span key={row} />
      ))}
    </div>
  );
}
