import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Profile, type ProfileView, useTask } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { TextInput } from "@/components/Inputs";
import { Stack } from "@/components/Layout";
import { Switch } from "@/components/Toggles";
import styles from "./Clients.module.css";
import { ProfilePlugins } from "./ProfilePlugins";
import { NEW_PROFILE, OPTIONS } from "./profile";

interface Props {
  existing?: ProfileView;
  onSaved: (profile: ProfileView) => void;
  onClose: () => void;
}

const withoutServed = ({ served: _, ...profile }: ProfileView): Profile => profile;

export function ProfileEditor({ existing, onSaved, onClose }: Props) {
  const { t } = useTranslation();
  const task = useTask();
  const [profile, setProfile] = useState(existing ? withoutServed(existing) : NEW_PROFILE);
  const name = profile.name.trim();
  return (
    <FormDialog
      wide
      title={existing ? t("profiles.edit.named", { name }) : t("profiles.add")}
      action={t(existing ? "common.save" : "profiles.create")}
      isIncomplete={!name}
      task={task}
      onSubmit={() => task.run("profile.save", { profile: { ...profile, name }, is_new: !existing }, onSaved)}
      onClose={onClose}
    >
      <div className={styles.editor}>
        <Stack>
          {!existing && (
            <Field label={t("common.name")} note={t("common.nameNote")}>
              {(labelling) => (
                <TextInput
                  {...labelling}
                  autoFocus
                  placeholder={t("profiles.example")}
                  value={profile.name}
                  onChange={(name) => setProfile({ ...profile, name })}
                />
              )}
            </Field>
          )}
          {OPTIONS.map((option) => (
            <Switch
              key={option}
              label={t(`profiles.option.${option}.label`)}
              description={t(`profiles.option.${option}.text`)}
              isSelected={profile[option]}
              onChange={(on) => setProfile({ ...profile, [option]: on })}
            />
          ))}
        </Stack>
        <ProfilePlugins profile={profile} savedPlugins={existing?.plugins ?? []} onChange={setProfile} />
      </div>
    </FormDialog>
  );
}
