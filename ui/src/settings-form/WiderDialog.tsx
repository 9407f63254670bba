import { useTranslation } from "react-i18next";
import type { Permission, Warning } from "@/backend";
import { ArmedButton } from "@/components/ArmedButton";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Stack } from "@/components/Layout";
import { RightList } from "@/plan/RightList";
import { rightOf } from "@/plan/rights";
import { Warnings } from "@/plan/Warnings";

interface Props {
  name: string;
  wider: Permission[];
  warnings: Warning[];
  onAllow: () => void;
  onClose: () => void;
}

/** Asks before settings that give a plugin more permissions are saved. */
export function WiderDialog({ name, wider, warnings, onAllow, onClose }: Props) {
  const { t } = useTranslation();
  const footer = (
    <>
      <Button onPress={onClose}>{t("common.cancel")}</Button>
      <ArmedButton onPress={onAllow}>{t("configure.allow")}</ArmedButton>
    </>
  );
  return (
    <Dialog title={t("configure.widerTitle")} onClose={onClose} footer={footer}>
      <Stack>
        <p>{t("configure.widerText", { name })}</p>
        <RightList rights={wider.map(rightOf)} />
        <Warnings warnings={warnings} />
      </Stack>
    </Dialog>
  );
}
