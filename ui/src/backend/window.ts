import { invoke } from "@tauri-apps/api/core";
import { listen, TauriEvent } from "@tauri-apps/api/event";
import { useEffect, useState } from "react";

export async function closeWindow() {
  // Tauri's window module is seldom needed, and too large to load for the first screen.
  const { getCurrentWindow } = await import("@tauri-apps/api/window");
  await getCurrentWindow().close();
}

/** Starts the app again from disk, which an upgrade has replaced. */
export function restartApp() {
  void invoke("restart");
}

/** Whether files are being dragged over the window. The app itself takes the drop. */
export function useDragging(): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const listeners = [TauriEvent.DRAG_ENTER, TauriEvent.DRAG_LEAVE, TauriEvent.DRAG_DROP].map((name) =>
      listen(name, () => setDragging(name === TauriEvent.DRAG_ENTER)),
    );
    return () => {
      for (const listener of listeners) void listener.then((stop) => stop());
    };
  }, []);
  return isDragging;
}
