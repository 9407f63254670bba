import { t } from "@/i18n";
import { visible } from "@/text/visible";
import styles from "./Clients.module.css";

/** The servers that a client runs by itself. A long list is cut: the review has all of it. */
export function DirectServers({ names }: { names: string[] }) {
  return (
    <small>
      <span className={styles.direct}>
        {t("clients_direct", { count: names.length })} <code>{visible(names.join(", "))}</code>
      </span>
    </small>
  );
}
