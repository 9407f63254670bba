import { skipToken, useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { queryClient, type UpdateStatus, useLastingTask } from "@/backend";

const queryKey = ["last update check"];

/** The check of every plugin, which the palette starts too. Its outcome is forgotten once nothing shows it. */
export function useUpdateCheck() {
  const task = useLastingTask("update check");
  const { run } = task;
  const { data: statuses } = useQuery<UpdateStatus[] | null>({ queryKey, queryFn: skipToken, gcTime: 0 });
  const checkUpdates = useCallback(() => {
    queryClient.setQueryData(queryKey, null);
    run("update.check", { names: [] }, (reply) => queryClient.setQueryData(queryKey, reply));
  }, [run]);
  return { task, statuses, checkUpdates };
}
