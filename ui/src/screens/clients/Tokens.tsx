import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type EndpointClient, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { FormDialog } from "@/components/FormDialog";
import styles from "@/components/Group.module.css";
import { NewTokenDialog } from "./NewTokenDialog";
import { describeScope } from "./scope";

export function Tokens({ clients }: { clients: EndpointClient[] }) {
  const { t } = useTranslation();
  const [adding, setAdding] = useState(false);
  const [revoking, setRevoking] = useState<string | null>(null);
  return (
    <>
      <ul className={styles.group} aria-label={t("tokens.title")}>
        {clients.map(({ name, scope }) => (
          <li key={name} className={styles.item}>
            <KeyRound aria-hidden />
            <div className={styles.text}>
              <strong>{name}</strong>
              <small>{describeScope(scope, t)}</small>
            </div>
            <Button aria-label={t("tokens.revoke.named", { name })} onPress={() => setRevoking(name)}>
              {t("tokens.revoke.action")}
            </Button>
          </li>
        ))}
        <li className={styles.item}>
          <small className={styles.words}>{t(clients.length === 0 ? "tokens.empty" : "tokens.note")}</small>
          <Button icon={Plus} onPress={() => setAdding(true)}>
            {t("tokens.add")}
          </Button>
        </li>
      </ul>
      {adding && <NewTokenDialog onClose={() => setAdding(false)} />}
      {revoking && <RevokeDialog name={revoking} onClose={() => setRevoking(null)} />}
    </>
  );
}

function RevokeDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const { t } = useTranslation();
  const task = useTask();
  return (
    <FormDialog
      isDestructive
      title={t("tokens.revoke.title", { name })}
      action={t("tokens.revoke.confirm")}
      task={task}
      onSubmit={() => task.run("endpoint.remove_client", { name }, onClose)}
      onClose={onClose}
    >
      <p>{t("tokens.revoke.text")}</p>
    </FormDialog>
  );
}
