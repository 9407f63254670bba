import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { useMethod, useTask } from "@/backend";
import { Button } from "@/components/Button";
import styles from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";
import { visible } from "@/text/visible";
import { AddKeyDialog } from "./AddKeyDialog";

export function TrustedKeys() {
  const keys = useMethod("trust.list", {});
  const task = useTask();
  const [adding, setAdding] = useState(false);
  return (
    <Section title={t("keys_title")} description={t("keys_text")}>
      <TaskError task={task} />
      <Loaded query={keys} rows={1}>
        {(trusted) => (
          <ul className={styles.group}>
            {trusted.map(({ id, key, label }) => (
              <li key={key} className={styles.item}>
                <KeyRound aria-hidden />
                <div className={styles.words}>
                  <strong>{label ? visible(label) : id}</strong>
                  {label && <small>{id}</small>}
                  <code>{key}</code>
                </div>
                <Button
                  aria-label={t("keys_remove", { name: label ?? id })}
                  onPress={() => task.run("trust.remove", { key })}
                >
                  {t("common_remove")}
                </Button>
              </li>
            ))}
            <li className={styles.item}>
              <small className={styles.words}>
                {t(trusted.length === 0 ? "keys_empty" : "keys_remove_note")}
              </small>
              <Button icon={Plus} onPress={() => setAdding(true)}>
                {t("keys_add")}
              </Button>
            </li>
          </ul>
        )}
      </Loaded>
      {adding && <AddKeyDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}
