import { Info, Wrench } from "lucide-react";
import type { Protection } from "@/backend";
import { Sentence } from "@/components/Sentence";
import { t } from "@/i18n";
import styles from "./Permissions.module.css";

/** What the sandbox cannot hold on this computer, and how to get a stronger one. */
export function Shortfalls({ protection: { limits, fix } }: { protection: Protection }) {
  if (limits.length === 0 && !fix) return null;
  return (
    <ul className={styles.list} aria-label={t("sandbox_limits")}>
      {limits.map((limit, position) => (
        <li key={position}>
          <Info aria-hidden />
          <span>
            <Sentence message={limit} />
          </span>
        </li>
      ))}
      {fix && (
        <li>
          <Wrench aria-hidden />
          <span>
            <strong>{t("sandbox_fix")}</strong> <Sentence message={fix} />
          </span>
        </li>
      )}
    </ul>
  );
}
