import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import type { EndpointClient } from "@/backend";
import { Button } from "@/components/Button";
import { FormDialog } from "@/components/FormDialog";
import styles from "@/components/Group.module.css";
import { t } from "@/i18n";
import { NewTokenDialog } from "./NewTokenDialog";
import { describeScope } from "./scope";

export function Tokens({ clients }: { clients: EndpointClient[] }) {
  const [adding, setAdding] = useState(false);
  const [revoking, setRevoking] = useState<string | null>(null);
  return (
    <>
      <ul className={styles.group} aria-label={t("tokens_title")}>
        {clients.map(({ name, scope }) => (
          <li key={name} className={styles.item}>
            <KeyRound aria-hidden />
            <div className={styles.text}>
              <strong>{name}</strong>
              <small>{describeScope(scope)}</small>
            </div>
            <Button aria-label={t("tokens_revoke_named", { name })} onPress={() => setRevoking(name)}>
              {t("tokens_revoke_action")}
            </Button>
          </li>
        ))}
        <li className={styles.item}>
          <small className={styles.words}>{t(clients.length === 0 ? "tokens_empty" : "tokens_note")}</small>
          <Button icon={Plus} onPress={() => setAdding(true)}>
            {t("tokens_add")}
          </Button>
        </li>
      </ul>
      {adding && <NewTokenDialog onClose={() => setAdding(false)} />}
      {revoking && (
        <FormDialog
          isDestructive
          title={t("tokens_revoke_title", { name: revoking })}
          action={t("tokens_revoke_confirm")}
          onSubmit={(run) => run("endpoint.remove_client", { name: revoking }, () => setRevoking(null))}
          onClose={() => setRevoking(null)}
        >
          <p>{t("tokens_revoke_text")}</p>
        </FormDialog>
      )}
    </>
  );
}
