import { useState } from "react";
import { type ApiError, type ClientChange, type ClientEdits, useMethod, useTask } from "@/backend";

export type ClientChangeFlow = ReturnType<typeof useClientChange>;

/** A change of clients' files: its preview, then exactly those edits. */
export function useClientChange(change: ClientChange, onMade: (edits: ClientEdits) => void) {
  const task = useTask();
  const [error, setError] = useState<ApiError | null>(null);
  const preview = useMethod("client.preview", change, { live: true });
  const edits = preview.data;
  const apply = () => {
    if (!edits) return;
    setError(null);
    task.run("client.change", { change, digest: edits.digest }, onMade, (failure) => {
      setError(failure);
      if (failure.code === "client-changed") void preview.refetch();
    });
  };
  return {
    preview,
    error,
    isBusy: task.running !== null,
    canApply:
      preview.isSuccess && !preview.isFetching && preview.data.files.length + preview.data.forgets.length > 0,
    apply,
  };
}
