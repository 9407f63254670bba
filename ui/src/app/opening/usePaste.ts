import { useEffect } from "react";
import type { Opened } from "@/backend";
import type { Navigation } from "@/navigation";
import { isDialogOpen, isTextField } from "../focus";
import { openedBy } from "./pasted";

/** A paste outside a text field opens files and links. Other text waits in Add plugin, and nothing is fetched. */
export function usePaste(open: (opened: Opened) => void, show: Navigation["show"]) {
  useEffect(() => {
    const take = (text: string, isFileList: boolean) => {
      const opened = openedBy(text, isFileList);
      for (const each of opened) open(each);
      if (opened.length === 0 && text.trim()) show({ kind: "add", pasted: text.trim() });
    };
    const onPaste = (event: ClipboardEvent) => {
      const { clipboardData: data, target } = event;
      if (!data || isTextField(target) || isDialogOpen()) return;
      const text = data.getData("text/plain") || data.getData("text/uri-list");
      if (!text) return catchPastedText((caught) => take(caught, true));
      event.preventDefault();
      take(text, false);
    };
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  }, [open, show]);
}

/** WebKit keeps copied files' paths from a script, but still pastes them into a field. */
function catchPastedText(onText: (text: string) => void) {
  const before = document.activeElement;
  const field = document.createElement("textarea");
  Object.assign(field.style, { position: "fixed", top: "0", opacity: "0" });
  document.body.append(field);
  field.focus();
  setTimeout(() => {
    field.remove();
    if (before instanceof HTMLElement) before.focus();
    onText(field.value);
  });
}
