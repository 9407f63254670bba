import { LockKeyhole } from "lucide-react";
import { useState } from "react";
import { useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import styles from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { SecretsDialog } from "@/secrets/SecretsDialog";
import { UnlockButton } from "@/secrets/UnlockButton";

export function SecretStore() {
  const status = useMethod("secrets.status", {});
  const [creating, setCreating] = useState(false);
  const close = () => setCreating(false);
  return (
    <Section title={t("secrets_title")} description={t("secrets_text")}>
      <Loaded query={status} rows={1}>
        {({ store, state }) => (
          <div className={styles.group}>
            <div className={styles.item}>
              <LockKeyhole aria-hidden />
              <div className={styles.words}>
                <strong>{t(`secrets_store_${store}`)}</strong>
                <Badge tone={state === "ready" ? "good" : "caution"}>{t(`secrets_state_${state}`)}</Badge>
              </div>
              {state !== "ready" ? (
                <UnlockButton />
              ) : (
                store === "keychain" && (
                  <Button onPress={() => setCreating(true)}>{t("secrets_use_vault")}</Button>
                )
              )}
            </div>
          </div>
        )}
      </Loaded>
      {creating && <SecretsDialog reason="new-vault" onReady={close} onClose={close} />}
    </Section>
  );
}
