import { Info, TriangleAlert } from "lucide-react";
import type { Message, Warning, WarningCode } from "@/backend";
import { Sentence } from "@/components/Sentence";
import { t } from "@/i18n";
import { detailsOf, distinct } from "@/text/message";
import styles from "./Warnings.module.css";

const SAID_WITH_PERMISSIONS: WarningCode[] = ["not-enforced", "full-access", "container"];
const LOOKS = {
  warnings: { tone: "caution", Icon: TriangleAlert },
  notes: { tone: "neutral", Icon: Info },
};

/** Each message once. How a foreign format was read is a note, and no warning. */
export function warningsOf(warnings: Warning[], kind: keyof typeof LOOKS): Message[] {
  const shown = warnings.filter(
    ({ code }) => !SAID_WITH_PERMISSIONS.includes(code) && (code === "imported") === (kind === "notes"),
  );
  return distinct(shown.map(({ message }) => message));
}

export function Warnings({ warnings }: { warnings: Warning[] }) {
  return (["warnings", "notes"] as const).map((kind) => {
    const messages = warningsOf(warnings, kind);
    const { tone, Icon } = LOOKS[kind];
    if (messages.length === 0) return null;
    return (
      <ul key={kind} className={styles.warnings} data-tone={tone} aria-label={t(`plan_${kind}`)}>
        {messages.map((message, position) => (
          <li key={position}>
            <Icon aria-hidden />
            <span>
              <Sentence message={message} />
              {detailsOf(message).map((detail, line) => (
                <small key={line}>
                  <Sentence message={detail} />
                </small>
              ))}
            </span>
          </li>
        ))}
      </ul>
    );
  });
}
