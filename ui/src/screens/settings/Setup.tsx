import { FileDown, FileUp, LogOut } from "lucide-react";
import { useState } from "react";
import { pickPaths } from "@/backend";
import { ChangeDialog } from "@/clients/ChangeDialog";
import { Button } from "@/components/Button";
import group from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { ExportDialog } from "./ExportDialog";

export function Setup() {
  const { review } = useNavigation();
  const [open, setOpen] = useState<"export" | "eject" | null>(null);
  const close = () => setOpen(null);
  const apply = async () => {
    const [source] = await pickPaths("file", t("setup_apply_text"));
    if (source) review({ source });
  };
  const rows = [
    { kind: "export", Icon: FileUp, onPress: () => setOpen("export") },
    { kind: "apply", Icon: FileDown, onPress: apply },
    { kind: "eject", Icon: LogOut, onPress: () => setOpen("eject") },
  ] as const;
  return (
    <Section title={t("setup_title")} description={t("setup_text")}>
      <ul className={group.group}>
        {rows.map(({ kind, Icon, onPress }) => (
          <li key={kind} className={group.item}>
            <Icon aria-hidden />
            <div className={group.text}>
              <strong>{t(`setup_${kind}_label`)}</strong>
              <small>{t(`setup_${kind}_text`)}</small>
            </div>
            <Button onPress={onPress}>{t(`setup_${kind}_action`)}</Button>
          </li>
        ))}
      </ul>
      {open === "export" && <ExportDialog onClose={close} />}
      {open === "eject" && <EjectDialog onClose={close} />}
    </Section>
  );
}

function EjectDialog({ onClose }: { onClose: () => void }) {
  // Null until it is touched. From then on the box stays, also while no secret would be written.
  const [withoutSecrets, setWithoutSecrets] = useState<boolean | null>(null);
  const words = {
    title: t("setup_eject_title"),
    confirm: t("setup_eject_confirm"),
    done: t("setup_eject_done"),
  };
  return (
    <ChangeDialog
      change={{ kind: "eject", clients: [], without_secrets: withoutSecrets ?? false }}
      words={words}
      onClose={onClose}
    >
      {(edits) => (
        <>
          <p>{t("setup_eject_effect")}</p>
          {(edits?.writes_secrets || withoutSecrets !== null) && (
            <Checkbox
              label={t("setup_eject_without_secrets")}
              description={t("setup_eject_without_secrets_note")}
              isSelected={withoutSecrets ?? false}
              onChange={setWithoutSecrets}
            />
          )}
        </>
      )}
    </ChangeDialog>
  );
}
