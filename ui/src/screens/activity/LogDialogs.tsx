import { useState } from "react";
import { type Retention, useMethod } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Inputs";
import { Loaded } from "@/components/Loaded";
import { Switch } from "@/components/Toggles";
import { t } from "@/i18n";

const USUAL_DAYS = [1, 7, 30, 90, 365];

interface Props {
  /** Runs in place of `onClose` once entries or their arguments may be gone. */
  onChanged: () => void;
  onClose: () => void;
}

export function RetentionDialog({ onChanged, onClose }: Props) {
  const saved = useMethod("activity.retention", {});
  const [draft, setDraft] = useState<Retention>();
  return (
    <FormDialog
      title={t("activity_retention_title")}
      action={t("common_save")}
      isIncomplete={!draft}
      onSubmit={(run) => draft && run("activity.set_retention", draft, onChanged)}
      onClose={onClose}
    >
      <Loaded query={saved} rows={2}>
        {(before) => {
          const now = draft ?? before;
          const days = [...new Set([...USUAL_DAYS, before.keep_days])].sort((a, b) => a - b);
          return (
            <>
              <Field label={t("activity_retention_keep")} note={t("activity_retention_keep_note")}>
                <Select
                  options={days.map((count) => ({
                    value: String(count),
                    label: t("activity_retention_days", { count }),
                  }))}
                  value={String(now.keep_days)}
                  onChange={(count) => setDraft({ ...now, keep_days: Number(count) })}
                />
              </Field>
              <Switch
                label={t("activity_retention_arguments")}
                description={t("activity_retention_arguments_note")}
                isSelected={now.record_arguments}
                onChange={(on) => setDraft({ ...now, record_arguments: on })}
              />
            </>
          );
        }}
      </Loaded>
    </FormDialog>
  );
}

export function ClearDialog({ onChanged, onClose }: Props) {
  return (
    <FormDialog
      isDestructive
      title={t("activity_clear_title")}
      action={t("activity_clear_confirm")}
      onSubmit={(run) => run("activity.clear", {}, onChanged)}
      onClose={onClose}
    >
      <p>{t("activity_clear_text")}</p>
    </FormDialog>
  );
}
