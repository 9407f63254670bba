import { TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Warning, WarningCode } from "@/backend";
import { Sentence } from "@/components/Sentence";
import styles from "./Warnings.module.css";

const SAID_WITH_PERMISSIONS: WarningCode[] = ["not-enforced", "full-access", "container"];

export function Warnings({ warnings }: { warnings: Warning[] }) {
  const { t } = useTranslation();
  const shown = warnings.filter(({ code }) => !SAID_WITH_PERMISSIONS.includes(code));
  const messages = [...new Set(shown.map(({ message }) => message))];
  if (messages.length === 0) return null;
  return (
    <ul className={styles.warnings} aria-label={t("plan.warnings")}>
      {messages.map((message) => (
        <li key={message}>
          <TriangleAlert aria-hidden />
          <span>
            <Sentence text={message} />
          </span>
        </li>
      ))}
    </ul>
  );
}
