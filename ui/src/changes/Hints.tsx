import type { Message } from "@/backend";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";

/** What in a tool's text deserves a second look. */
export function Hints({ hints }: { hints: Message[] }) {
  if (hints.length === 0) return null;
  return <Notice tone="caution" message={t("pinning_hints")} hint={hints} />;
}
