import { Power } from "lucide-react";
import { useMethod, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import { t } from "@/i18n";
import styles from "./Notices.module.css";

/** From the first auto-start until it is answered. It is no dialog, so it never comes between the user and a review. */
export function LoginOffer() {
  const hasAutoStart = useMethod("plugin.list", {}).data?.some(({ auto_start }) => auto_start);
  const preferences = useMethod("desktop.preferences", {}).data;
  const task = useTask();
  const answer = (start_at_login: boolean) =>
    task.run("desktop.choose", { language: null, notifications: null, start_at_login });

  if (!hasAutoStart || !preferences || preferences.login_answered || preferences.start_at_login) return null;
  return (
    <section className={styles.offer} aria-label={t("desktop_login_label")}>
      <Power aria-hidden />
      <div role="status">
        <strong>{t("login_offer_title")}</strong>
        {task.error ? <ErrorNotice error={task.error} /> : <small>{t("login_offer_text")}</small>}
      </div>
      <Button onPress={() => answer(false)}>{t("login_offer_decline")}</Button>
      <Button variant="primary" onPress={() => answer(true)}>
        {t("desktop_login_label")}
      </Button>
    </section>
  );
}
