import type { Aspect, Outlook as Summary } from "@/backend";
import { t } from "@/i18n";
import { formatList } from "@/text/format";
import { visible } from "@/text/visible";
import styles from "./Outlook.module.css";

/** What adopting does to one server: what it keeps, what it loses, and what the user has to decide. */
export function Outlook({ outlook: { keeps, loses, decisions } }: { outlook: Summary }) {
  const words = (aspects: Aspect[]) =>
    aspects
      .map(({ kind, subjects }) => t(`outlook_aspect_${kind}`, { list: formatList(subjects.map(visible)) }))
      .join(" · ");
  const parts = [
    ["keeps", words(keeps) || t("outlook_own_data")],
    ["loses", words(loses) || t("outlook_nothing")],
    ["decisions", words(decisions)],
  ] as const;
  return (
    <small className={styles.outlook}>
      {parts.map(
        ([part, text]) =>
          text && (
            <span key={part} data-part={part}>
              <strong>{t(`outlook_${part}`)}</strong> {text}
            </span>
          ),
      )}
    </small>
  );
}
