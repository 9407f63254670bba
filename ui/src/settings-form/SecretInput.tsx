import { LockKeyhole } from "lucide-react";
import { type SettingView, useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/Inputs";
import { Row } from "@/components/Layout";
import { t } from "@/i18n";
import type { Edit } from "./draft";

/** Where a secret that is set came from: the user's store, or the source under review. */
export type SecretOrigin = "saved" | "carried";

interface Props {
  setting: SettingView;
  origin: SecretOrigin;
  edit: Edit | undefined;
  onEdit: (edit: Edit | null) => void;
}

/** A saved secret never comes back to the window: it can only be replaced or cleared. */
export function SecretInput({ setting, origin, edit, onEdit }: Props) {
  const status = useMethod("secrets.status", {}).data;
  const clearing = edit?.kind === "clear";
  const isSaved = setting.secret && setting.is_set;
  const isMoving = !setting.secret || (origin === "carried" && isSaved && !edit);
  return (
    <Row>
      <TextInput
        type="password"
        name={setting.name}
        placeholder={isSaved ? t(`form_${origin}_${clearing ? "cleared" : "set"}`) : undefined}
        value={edit?.kind === "secret" ? edit.secret : ""}
        onChange={(secret) =>
          onEdit(secret || !setting.secret ? { kind: "secret", secret, wasPlain: !setting.secret } : null)
        }
      />
      <Badge icon={LockKeyhole}>
        {t(
          `form_${isMoving ? "moves_to" : "kept_in"}_${status && status.state !== "missing" ? status.store : "unknown"}`,
        )}
      </Badge>
      {isSaved && (
        <Button onPress={() => onEdit(clearing ? null : { kind: "clear" })}>
          {t(clearing ? "form_keep" : "form_clear")}
        </Button>
      )}
    </Row>
  );
}
