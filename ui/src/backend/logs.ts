import { useQuery } from "@tanstack/react-query";
import { useCallback, useRef } from "react";
import type { ApiError, LogPage } from "./api.generated";
import { call } from "./call";
import { queryClient } from "./queries";

const FIRST_LINES = 1000;
/** More than the service keeps of an ordinary log. */
const MOST_LINES = 250_000;

export interface Log extends LogPage {
  /** The number of the first line. A line keeps its number as others come and go. */
  first: number;
  /** How many lines were asked for. */
  limit: number;
  hasEarlier: boolean;
}

/** The end of a plugin's log, and more of it after `reachBack`. Each refresh fetches only what is new. */
export function useLogs(name: string) {
  const queryKey = ["plugin.logs", { name }];
  const wanted = useRef(FIRST_LINES);
  const query = useQuery<Log, ApiError>({
    queryKey,
    gcTime: 0,
    structuralSharing: false,
    queryFn: () => {
      const known = queryClient.getQueryData<Log>(queryKey);
      if (known && known.limit >= wanted.current) return readOn(name, known);
      return readEnd(name, wanted.current, known ? known.first + known.lines.length : 0);
    },
  });
  const { refetch } = query;
  const reachBack = useCallback(
    (lines: number) => {
      const limit = Math.min(lines, MOST_LINES);
      if (limit <= wanted.current) return;
      wanted.current = limit;
      void refetch();
    },
    [refetch],
  );
  return { query, reachBack };
}

async function readEnd(name: string, limit: number, end: number): Promise<Log> {
  const page = await call("plugin.logs", { name, after: null, limit });
  const { length } = page.lines;
  return { ...page, first: end - length, limit, hasEarlier: length === limit && limit < MOST_LINES };
}

async function readOn(name: string, known: Log): Promise<Log> {
  const { lines: added, cursor } = await call("plugin.logs", { name, after: known.cursor, limit: 0 });
  if (added.length === 0) return { ...known, cursor };
  const lines = known.lines.concat(added);
  const dropped = lines.splice(0, Math.max(0, lines.length - MOST_LINES)).length;
  return { ...known, lines, cursor, first: known.first + dropped };
}
