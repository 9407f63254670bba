import { Check, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { type Permission, type SettingView, useTask, type Warning } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Form } from "@/components/Form";
import { Card, Row } from "@/components/Layout";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";
import { type Draft, toChanges } from "@/settings-form/draft";
import { SettingsForm } from "@/settings-form/SettingsForm";
import { WiderDialog } from "@/settings-form/WiderDialog";

const UNCHANGED: Draft = new Map();

export function PluginSettings({ name, settings }: { name: string; settings: SettingView[] }) {
  const task = useTask();
  const [draft, setDraft] = useState(UNCHANGED);
  const [wider, setWider] = useState<Permission[]>([]);
  const [warnings, setWarnings] = useState<Warning[]>([]);
  const [saved, setSaved] = useState(false);
  if (settings.length === 0)
    return (
      <EmptyState
        icon={SlidersHorizontal}
        title={t("configure_empty_title")}
        text={t("configure_empty_text")}
      />
    );

  const save = (approved: Permission[]) => {
    setWider([]);
    task.run("plugin.configure", { name, settings: toChanges(draft), approved }, (reply) => {
      setWider(reply.needs_approval);
      setWarnings(reply.warnings);
      if (reply.needs_approval.length > 0) return;
      // What was typed during the trial start is not saved yet.
      setDraft((now) => (now === draft ? UNCHANGED : now));
      setSaved(true);
    });
  };

  return (
    <Form onSubmit={() => save([])}>
      <Card>
        <SettingsForm mayMakeSecret settings={settings} draft={draft} onChange={setDraft} />
      </Card>
      <TaskError task={task} />
      <Row>
        <Button
          variant="primary"
          type="submit"
          isDisabled={draft.size === 0}
          isPending={task.running !== null}
        >
          {t("common_save")}
        </Button>
        <small role="status">
          {saved && draft.size === 0 ? (
            <Badge tone="good" icon={Check}>
              {t("configure_saved")}
            </Badge>
          ) : (
            t("configure_note")
          )}
        </small>
      </Row>
      {wider.length > 0 && (
        <WiderDialog
          name={name}
          wider={wider}
          warnings={warnings}
          onAllow={() => save(wider)}
          onClose={() => setWider([])}
        />
      )}
    </Form>
  );
}
