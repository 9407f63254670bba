import { ListFilter, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type ProfileView, useMethod } from "@/backend";
import { ClientEntry } from "@/clients/ClientEntry";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { FormDialog } from "@/components/FormDialog";
import styles from "@/components/Group.module.css";
import { Row, Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { ProfileEditor } from "./ProfileEditor";
import { OPTIONS } from "./profile";
import { ServedSummary } from "./ServedSummary";

type Action = "entry" | "edit" | "remove";
type Open = { action: "new" } | { action: Action; profile: ProfileView };

export function Profiles() {
  const profiles = useMethod("profile.list", {});
  const [open, setOpen] = useState<Open | null>(null);
  const close = () => setOpen(null);
  return (
    <Section title={t("profiles_title")} description={t("profiles_text")}>
      <Loaded query={profiles} rows={1}>
        {(all) => (
          <ul className={styles.group}>
            {all.map((profile) => (
              <ProfileRow
                key={profile.name}
                profile={profile}
                onAction={(action) => setOpen({ action, profile })}
              />
            ))}
            <li className={styles.item}>
              <small className={styles.words}>
                {t(all.length === 0 ? "profiles_empty" : "profiles_note")}
              </small>
              <Button icon={Plus} onPress={() => setOpen({ action: "new" })}>
                {t("profiles_add")}
              </Button>
            </li>
          </ul>
        )}
      </Loaded>
      {open?.action === "new" && (
        <ProfileEditor onSaved={(profile) => setOpen({ action: "entry", profile })} onClose={close} />
      )}
      {open?.action === "edit" && <ProfileEditor existing={open.profile} onSaved={close} onClose={close} />}
      {open?.action === "entry" && <EntryDialog profile={open.profile} onClose={close} />}
      {open?.action === "remove" && (
        <FormDialog
          isDestructive
          title={t("profiles_remove_title", { name: open.profile.name })}
          action={t("common_remove")}
          onSubmit={(run) => run("profile.remove", { name: open.profile.name }, close)}
          onClose={close}
        >
          <p>{t("profiles_remove_text")}</p>
        </FormDialog>
      )}
    </Section>
  );
}

function ProfileRow({ profile, onAction }: { profile: ProfileView; onAction: (action: Action) => void }) {
  const { name, plugins, served } = profile;
  const facts = [
    plugins ? t("plugins_count", { count: plugins.length }) : t("scope_all"),
    t("plugins_tools", { count: served.tool_count }),
    t("common_tokens", { count: served.token_cost }),
  ];
  const button = (action: Action) => ({
    "aria-label": t(`profiles_${action}_named`, { name }),
    onPress: () => onAction(action),
  });
  return (
    <li className={styles.item}>
      <ListFilter aria-hidden />
      <div className={styles.text}>
        <div className={styles.words}>
          <strong>{name}</strong>
          {OPTIONS.filter((option) => profile[option]).map((option) => (
            <Badge key={option}>{t(`profiles_option_${option}_label`)}</Badge>
          ))}
        </div>
        <small>{facts.join(" · ")}</small>
      </div>
      <Row>
        <Button {...button("entry")}>{t("profiles_entry_action")}</Button>
        <Button {...button("edit")}>{t("profiles_edit_action")}</Button>
        <Button {...button("remove")} variant="quiet" icon={Trash2} />
      </Row>
    </li>
  );
}

function EntryDialog({ profile, onClose }: { profile: ProfileView; onClose: () => void }) {
  return (
    <Dialog
      gap="tight"
      wide
      title={t("scope_profile", { name: profile.name })}
      onClose={onClose}
      footer={
        <Button variant="primary" onPress={onClose}>
          {t("common_done")}
        </Button>
      }
    >
      <ClientEntry profile={profile.name} />
      <ServedSummary served={profile.served} />
    </Dialog>
  );
}
