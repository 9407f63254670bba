import { LockKeyhole } from "lucide-react";
import type { SettingView } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Stack } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { t } from "@/i18n";
import { visible, visibleLines } from "@/text/visible";
import { type Draft, type Edit, isMissing, withEdit } from "./draft";
import { SecretInput, type SecretOrigin } from "./SecretInput";
import styles from "./SettingsForm.module.css";
import { ValuesInput } from "./ValuesInput";

interface Props {
  settings: SettingView[];
  /** Goes before each name in the draft, to tell the plugins of one source apart. */
  prefix?: string;
  origin?: SecretOrigin;
  /** Offers to keep a plain setting as a secret. */
  mayMakeSecret?: boolean;
  draft: Draft;
  onChange: (draft: Draft) => void;
}

export function SettingsForm({ settings, prefix = "", draft, onChange, ...shared }: Props) {
  return (
    <Stack>
      {settings.map((setting) => {
        const key = prefix + setting.name;
        return (
          <SettingField
            key={key}
            setting={setting}
            {...shared}
            edit={draft.get(key)}
            onEdit={(edit) => onChange(withEdit(draft, key, edit))}
          />
        );
      })}
    </Stack>
  );
}

interface FieldProps extends Pick<Props, "origin" | "mayMakeSecret"> {
  setting: SettingView;
  edit: Edit | undefined;
  onEdit: (edit: Edit | null) => void;
}

function SettingField({ setting, origin = "saved", mayMakeSecret, edit, onEdit }: FieldProps) {
  const fromEnvironment = edit?.kind === "environment";
  const needed = setting.required && setting.default.length === 0;
  const values = edit?.kind === "values" ? edit.values : setting.value;
  const isSecret = setting.secret || edit?.kind === "secret";
  const toggleSecret = () =>
    onEdit(
      isSecret
        ? null
        : { kind: "secret", secret: values.find(Boolean) ?? setting.default[0] ?? "", wasPlain: true },
    );
  const action = isSecret ? "keep_plain" : "make_secret";
  return (
    <div className={styles.setting} data-missing={isMissing(setting, edit) || undefined}>
      <Field
        label={visible(setting.name)}
        aside={t(needed ? "common_required" : "common_optional")}
        note={setting.description && visibleLines(setting.description)}
      >
        {setting.in_environment && (
          <Checkbox
            label={t("form_from_environment", { name: setting.name })}
            isSelected={fromEnvironment}
            onChange={(on) => onEdit(on ? { kind: "environment" } : null)}
          />
        )}
        {!fromEnvironment &&
          (isSecret ? (
            <SecretInput setting={setting} origin={origin} edit={edit} onEdit={onEdit} />
          ) : (
            <ValuesInput
              setting={setting}
              values={values}
              onChange={(values) => onEdit({ kind: "values", values })}
            />
          ))}
      </Field>
      {mayMakeSecret && !setting.secret && setting.can_be_secret && !fromEnvironment && (
        <div className={styles.action}>
          <Button
            variant="quiet"
            icon={isSecret ? undefined : LockKeyhole}
            aria-label={t(`form_${action}_named`, { name: setting.name })}
            onPress={toggleSecret}
          >
            {t(`form_${action}_action`)}
          </Button>
        </div>
      )}
    </div>
  );
}

/** Moves to the first required setting in the open dialog that has no value. */
export function focusMissingSetting() {
  const field = document.querySelector("[role=dialog] [data-missing]");
  field?.querySelector<HTMLElement>("input, button")?.focus();
  field?.scrollIntoView({ block: "center" });
}
