import { Power } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useMethod, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import styles from "./Notices.module.css";

/** From the first auto-start until it is answered. It is no dialog, so it never comes between the user and a review. */
export function LoginOffer() {
  const { t } = useTranslation();
  const hasAutoStart = useMethod("plugin.list", {}).data?.some(({ auto_start }) => auto_start);
  const preferences = useMethod("desktop.preferences", {}).data;
  const task = useTask();
  const answer = (start_at_login: boolean) =>
    task.run("desktop.choose", { language: null, notifications: null, start_at_login });

  if (!hasAutoStart || !preferences || preferences.login_answered || preferences.start_at_login) return null;
  return (
    <section className={styles.offer} aria-label={t("desktop.login.label")}>
      <Power aria-hidden />
      <div role="status">
        <strong>{t("loginOffer.title")}</strong>
        {task.error ? <ErrorNotice error={task.error} /> : <small>{t("loginOffer.text")}</small>}
      </div>
      <Button onPress={() => answer(false)}>{t("loginOffer.decline")}</Button>
      <Button variant="primary" onPress={() => answer(true)}>
        {t("desktop.login.label")}
      </Button>
    </section>
  );
}
