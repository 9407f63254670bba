import { Info, Wrench } from "lucide-react";
import type { Protection } from "@/backend";
import { Sentence } from "@/components/Sentence";
import { t } from "@/i18n";
import { advise, say } from "@/text/service";
import styles from "./Permissions.module.css";

/** What the sandbox cannot hold on this computer, and how to get a stronger one. */
export function Shortfalls({ protection: { limits, fix } }: { protection: Protection }) {
  if (limits.length === 0 && !fix) return null;
  return (
    <ul className={styles.list} aria-label={t("sandbox_limits")}>
      {limits.map((limit) => (
        <li key={limit}>
          <Info aria-hidden />
          <span>
            <Sentence text={say(limit)} />
          </span>
        </li>
      ))}
      {fix && (
        <li>
          <Wrench aria-hidden />
          <span>
            <strong>{t("sandbox_fix")}</strong> <Sentence text={advise(fix, t("sandbox_after_fix"))} />
          </span>
        </li>
      )}
    </ul>
  );
}
