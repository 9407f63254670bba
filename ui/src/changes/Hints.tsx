import { useTranslation } from "react-i18next";
import { Notice } from "@/components/Notice";

import { say } from "@/text/service";

/** What in a tool's text deserves a second look. */
export function Hints({ hints }: { hints: string[] }) {
  const { t } = useTranslation();
  if (hints.length === 0) return null;
  return <Notice tone="caution" message={t("pinning.hints")} hint={hints.map(say)} />;
}
