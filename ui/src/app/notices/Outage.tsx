import { useEffect, useState } from "react";
import { restartApp, useServiceWatch } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import styles from "./Notices.module.css";

const RECOVERY_SHOWN_MS = 3000;

/** Says that the service has gone away, and then for a moment that it is back. */
export function Outage() {
  const outage = useServiceWatch();
  const [isShown, setShown] = useState(false);
  useEffect(() => {
    if (outage) return setShown(true);
    const timer = setTimeout(() => setShown(false), RECOVERY_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outage]);

  if (!isShown) return null;
  return (
    <div className={styles.outage} role="status">
      {!outage ? (
        <Notice tone="good" message={t("outage_over")} />
      ) : outage.code === "version-mismatch" ? (
        <Notice
          tone="accent"
          message={t("outage_upgraded")}
          hint={outage.message}
          action={<Button onPress={restartApp}>{t("outage_restart")}</Button>}
        />
      ) : (
        <Notice tone="caution" message={t("outage_gone")} hint={outage.message} />
      )}
    </div>
  );
}
