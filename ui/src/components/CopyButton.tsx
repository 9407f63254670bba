import { Check, Copy, X } from "lucide-react";
import { useEffect, useState } from "react";
import { t } from "@/i18n";
import { Button } from "./Button";

const ICONS = { idle: Copy, done: Check, failed: X };
const FEEDBACK_MS = 2000;

/** A long `text` is given as a function, so that it is put together only when it is copied. */
export function CopyButton({ text }: { text: string | (() => string) }) {
  const [state, setState] = useState<keyof typeof ICONS>("idle");
  useEffect(() => {
    if (state === "idle") return;
    const timer = setTimeout(() => setState("idle"), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [state]);

  const copy = () =>
    navigator.clipboard.writeText(typeof text === "string" ? text : text()).then(
      () => setState("done"),
      () => setState("failed"),
    );
  return (
    <Button variant="quiet" icon={ICONS[state]} onPress={copy}>
      <span aria-live="polite">{t(`copy_${state}`)}</span>
    </Button>
  );
}
