import { Info, TriangleAlert } from "lucide-react";
import type { Warning, WarningCode } from "@/backend";
import { Sentence } from "@/components/Sentence";
import { t } from "@/i18n";
import { explainWarning } from "@/text/service";
import styles from "./Warnings.module.css";

const SAID_WITH_PERMISSIONS: WarningCode[] = ["not-enforced", "full-access", "container"];
const LOOKS = {
  warnings: { tone: "caution", Icon: TriangleAlert },
  notes: { tone: "neutral", Icon: Info },
};

/** Each message once. How a foreign format was read is a note, and no warning. */
export function warningsOf(warnings: Warning[], kind: keyof typeof LOOKS): Warning[] {
  const shown = warnings.filter(
    ({ code }) => !SAID_WITH_PERMISSIONS.includes(code) && (code === "imported") === (kind === "notes"),
  );
  return [...new Map(shown.map((warning) => [warning.message, warning])).values()];
}

export function Warnings({ warnings }: { warnings: Warning[] }) {
  return (["warnings", "notes"] as const).map((kind) => {
    const messages = warningsOf(warnings, kind).map(explainWarning);
    const { tone, Icon } = LOOKS[kind];
    if (messages.length === 0) return null;
    return (
      <ul key={kind} className={styles.warnings} data-tone={tone} aria-label={t(`plan_${kind}`)}>
        {messages.map(({ message, detail }, position) => (
          <li key={position}>
            <Icon aria-hidden />
            <span>
              <Sentence text={message} />
              {detail && (
                <small>
                  <Sentence text={detail} />
                </small>
              )}
            </span>
          </li>
        ))}
      </ul>
    );
  });
}
