import { useState } from "react";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/CodeBlock";
import { Dialog } from "@/components/Dialog";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";

/** Trust reaches beyond this plugin, so the whole key is shown for comparing first. */
export function UnknownKey({ publicKey, onTrust }: { publicKey: string; onTrust: (key: string) => void }) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const confirm = (
    <Button variant="primary" onPress={() => onTrust(publicKey)}>
      {t("keys_trust")}
    </Button>
  );
  return (
    <>
      <Notice
        tone="caution"
        message={t("review_unknown_key_title")}
        hint={t("review_unknown_key_text")}
        action={<Button onPress={() => setAsking(true)}>{t("review_unknown_key_action")}</Button>}
      />
      {asking && (
        <Dialog title={t("review_unknown_key_question")} onClose={close} action={confirm}>
          <p>{t("review_unknown_key_compare")}</p>
          <CodeBlock text={publicKey} />
        </Dialog>
      )}
    </>
  );
}
