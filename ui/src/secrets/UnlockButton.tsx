import { useState } from "react";
import { useMethod } from "@/backend";
import { Button } from "@/components/Button";
import { t } from "@/i18n";
import { type Obstacle, obstacleInStatus } from "./obstacle";
import { SecretsDialog } from "./parts";

/** Without an `obstacle`, it goes by the state of the secrets. */
export function UnlockButton(props: { obstacle?: Obstacle; label?: string }) {
  const status = useMethod("secrets.status", {}).data;
  const [open, setOpen] = useState(false);
  // With the vault open, a plugin can still be waiting for a secret that is in the keychain.
  const obstacle = props.obstacle ?? (status && obstacleInStatus(status)) ?? "keychain-locked";
  const close = () => setOpen(false);
  return (
    <>
      <Button onPress={() => setOpen(true)}>{props.label ?? t(`secrets_fix_${obstacle}`)}</Button>
      {open && <SecretsDialog reason={obstacle} onReady={close} onClose={close} />}
    </>
  );
}
