import { useEffect } from "react";
import { hasCommandKey } from "@/components/Keys";
import { isTextField } from "./focus";

/** Reload, print, find again, view source and zoom, where the web view has them. */
const BROWSER_KEYS = ["r", "p", "g", "u", "+", "=", "-", "0"];

/** Turns off the browser's menu and keys. A reload would also lose the reviews that are waiting. */
export function useNativeManners() {
  useEffect(() => {
    const onMenu = (event: MouseEvent) => {
      const selection = getSelection();
      const isOnSelection =
        selection?.isCollapsed === false &&
        event.target instanceof Node &&
        selection.containsNode(event.target, true);
      if (!isTextField(event.target) && !isOnSelection) event.preventDefault();
    };
    const onKey = (event: KeyboardEvent) => {
      const key = event.key.toLowerCase();
      const isBrowsers = BROWSER_KEYS.includes(key) || (key === "a" && !isTextField(event.target));
      if (key === "f5" || (hasCommandKey(event) && isBrowsers)) event.preventDefault();
    };
    window.addEventListener("contextmenu", onMenu);
    window.addEventListener("keydown", onKey, true);
    return () => {
      window.removeEventListener("contextmenu", onMenu);
      window.removeEventListener("keydown", onKey, true);
    };
  }, []);
}
