import { Channel, invoke } from "@tauri-apps/api/core";
import { useEffect, useState } from "react";
import type { ApiError, Event } from "./api.generated";
import { toApiError } from "./call";
import { refreshAfter, refreshAll } from "./queries";

type News =
  { kind: "connected" } | { kind: "disconnected"; error: ApiError } | { kind: "event"; event: Event };

/** Keeps every query fresh. Returns why the service is out of reach, while it is. */
export function useServiceWatch(): ApiError | null {
  const [outage, setOutage] = useState<ApiError | null>(null);
  useEffect(() => {
    const channel = new Channel<News>((news) => {
      if (news.kind === "event") return refreshAfter(news.event);
      setOutage(news.kind === "disconnected" ? news.error : null);
      if (news.kind === "connected") void refreshAll();
    });
    invoke("watch_service", { channel }).catch((thrown) => setOutage(toApiError(thrown)));
  }, []);
  useEffect(() => {
    // No event tells of a client's file that was edited in another window.
    const reread = () => refreshAfter({ kind: "clients-changed" });
    window.addEventListener("focus", reread);
    return () => window.removeEventListener("focus", reread);
  }, []);
  return outage;
}

export type Opened =
  | { kind: "file"; path: string }
  | { kind: "link"; link: string }
  | { kind: "screen" | "plugin"; name: string };

/** Reports what a launch, a drop, the tray or a notification asks for. `onOpened` must be stable. */
export function useOpened(onOpened: (opened: Opened) => void) {
  useEffect(() => void invoke("watch_opened", { channel: new Channel(onOpened) }), [onOpened]);
}
