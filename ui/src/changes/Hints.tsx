import { Notice } from "@/components/Notice";
import { t } from "@/i18n";

import { say } from "@/text/service";

/** What in a tool's text deserves a second look. */
export function Hints({ hints }: { hints: string[] }) {
  if (hints.length === 0) return null;
  return <Notice tone="caution" message={t("pinning_hints")} hint={hints.map(say)} />;
}
