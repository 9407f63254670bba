import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/CodeBlock";
import { Dialog } from "@/components/Dialog";
import { Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";

/** Trust reaches beyond this plugin, so the whole key is shown for comparing first. */
export function UnknownKey({ publicKey, onTrust }: { publicKey: string; onTrust: (key: string) => void }) {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const footer = (
    <>
      <Button onPress={close}>{t("common.cancel")}</Button>
      <Button variant="primary" onPress={() => onTrust(publicKey)}>
        {t("keys.trust")}
      </Button>
    </>
  );
  return (
    <>
      <Notice
        tone="caution"
        message={t("review.unknownKey.title")}
        hint={t("review.unknownKey.text")}
        action={<Button onPress={() => setAsking(true)}>{t("review.unknownKey.action")}</Button>}
      />
      {asking && (
        <Dialog title={t("review.unknownKey.question")} onClose={close} footer={footer}>
          <Stack>
            <p>{t("review.unknownKey.compare")}</p>
            <CodeBlock text={publicKey} />
          </Stack>
        </Dialog>
      )}
    </>
  );
}
