import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useMethod } from "@/backend";
import { Button } from "@/components/Button";
import { obstacleInStatus } from "./obstacle";
import { SecretsDialog } from "./parts";

export function UnlockButton() {
  const { t } = useTranslation();
  const status = useMethod("secrets.status", {}).data;
  const [open, setOpen] = useState(false);
  // With the vault open, a plugin can still be waiting for a secret that is in the keychain.
  const obstacle = (status && obstacleInStatus(status)) ?? "keychain-locked";
  const close = () => setOpen(false);
  return (
    <>
      <Button onPress={() => setOpen(true)}>{t(`secrets.fix.${obstacle}`)}</Button>
      {open && <SecretsDialog reason={obstacle} onReady={close} onClose={close} />}
    </>
  );
}
