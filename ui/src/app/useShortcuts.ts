import { useEffect } from "react";
import { closeWindow } from "@/backend";
import { hasCommandKey } from "@/components/Keys";
import { type Navigation, SCREENS } from "@/navigation";
import { isDialogOpen, isTextField } from "./focus";

/** A layout with no Latin letters, or with digits behind Shift, goes by the key's place. */
function keyOf({ key, code }: KeyboardEvent): string {
  if (/^[a-z\d,]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() ?? key;
}

function actionFor(event: KeyboardEvent, { go, show }: Navigation): (() => void) | undefined {
  if (!hasCommandKey(event))
    return event.key === "?" && !isTextField(event.target) ? () => show({ kind: "shortcuts" }) : undefined;
  const key = keyOf(event);
  const screen = key === "," ? "settings" : SCREENS[Number(key) - 1];
  if (screen) return () => go({ screen });
  switch (key) {
    case "k":
      return () => show({ kind: "palette" });
    case "n":
      return () => show({ kind: "add" });
    case "w":
      return closeWindow;
    case "f":
      return () => {
        const filter = document.querySelector<HTMLInputElement>("main input[type=search]");
        if (!filter) return show({ kind: "palette" });
        filter.focus();
        filter.select();
      };
  }
}

/** No shortcut acts while a dialog is open: what the user is deciding on stays in front and unchanged. */
export function useShortcuts(navigation: Navigation) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const action = event.isComposing ? undefined : actionFor(event, navigation);
      if (!action) return;
      event.preventDefault();
      if (!event.repeat && !isDialogOpen()) action();
    };
    // The listener captures, because controls keep their key events to themselves.
    window.addEventListener("keydown", onKey, true);
    return () => window.removeEventListener("keydown", onKey, true);
  }, [navigation]);
}
