import { FileCheck, History, Package } from "lucide-react";
import { useState } from "react";
import { type Integrity, type PreviousVersion, type UpdateStatus, useTask } from "@/backend";
import { Button } from "@/components/Button";
import group from "@/components/Group.module.css";
import { Card, Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { Switch } from "@/components/Toggles";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";
import { ReviewUpdate } from "@/status/ReviewButtons";
import { formatMoment } from "@/text/format";
import { RollbackDialog } from "./RollbackDialog";
import { UpdateFrom } from "./UpdateFrom";

export function Versions({ updates }: { updates: UpdateStatus }) {
  const { name, installed, available, problem, held, previous, has_source } = updates;
  const check = useTask();
  const verify = useTask();
  const [integrity, setIntegrity] = useState<(Integrity & { version: string }) | null>(null);
  // Kept apart from `previous`, which changes before the rollback's reply arrives.
  const [goingBackTo, setGoingBackTo] = useState<PreviousVersion | null>(null);
  const verifyFiles = () => {
    setIntegrity(null);
    verify.run("plugin.verify", { name }, (found) => setIntegrity({ ...found, version: installed }));
  };
  return (
    <Stack>
      <TaskError task={check} />
      {problem && <Notice tone="caution" message={t("versions_problem")} hint={problem} />}
      {available && (
        <Notice
          tone={held ? "neutral" : "accent"}
          message={t("versions_available", { version: available })}
          hint={held ? t("versions_held_hint") : undefined}
          action={!held && <ReviewUpdate name={name} />}
        />
      )}
      <ul className={group.group}>
        <li className={group.item}>
          <Package aria-hidden />
          <div className={group.text}>
            <strong>{t("versions_installed", { version: installed })}</strong>
            <small role="status">
              <LastCheck updates={updates} />
            </small>
          </div>
          {has_source && (
            <Button
              isPending={check.running !== null}
              onPress={() => check.run("update.check", { names: [name] })}
            >
              {t("versions_check")}
            </Button>
          )}
        </li>
        <UpdateFrom name={name} />
        <li className={group.item}>
          <History aria-hidden />
          <div className={group.text}>
            <strong>
              {previous ? t("versions_previous", { version: previous.version }) : t("versions_no_previous")}
            </strong>
            <small>{t("versions_previous_text")}</small>
          </div>
          {previous && <Button onPress={() => setGoingBackTo(previous)}>{t("rollback_action")}</Button>}
        </li>
        <li className={group.item}>
          <FileCheck aria-hidden />
          <div className={group.text}>
            <strong>{t("versions_files")}</strong>
            <small>{t("versions_files_text")}</small>
          </div>
          <Button isPending={verify.running !== null} onPress={verifyFiles}>
            {t("versions_verify")}
          </Button>
        </li>
      </ul>
      <TaskError task={verify} />
      {integrity?.version === installed && <Verdict integrity={integrity} />}
      <UpdateChoices updates={updates} />
      {goingBackTo && (
        <RollbackDialog name={name} previous={goingBackTo} onClose={() => setGoingBackTo(null)} />
      )}
    </Stack>
  );
}

function LastCheck({ updates: { has_source, checked_at, available, problem } }: { updates: UpdateStatus }) {
  if (!has_source) return t("versions_no_source");
  if (!checked_at) return t("versions_unchecked");
  return t(available || problem ? "versions_checked" : "versions_current", {
    time: formatMoment(checked_at),
  });
}

function Verdict({ integrity: { changed, files_checked } }: { integrity: Integrity }) {
  if (changed.length === 0)
    return <Notice role="status" tone="good" message={t("versions_intact", { count: files_checked })} />;
  const message = t("versions_altered", { count: changed.length });
  return (
    <Notice
      role="alert"
      tone="danger"
      message={message}
      details={changed}
      hint={t("versions_altered_hint")}
    />
  );
}

function UpdateChoices({ updates: { name, held, automatic, may_be_automatic } }: { updates: UpdateStatus }) {
  const task = useTask();
  return (
    <Card>
      <TaskError task={task} />
      <Switch
        label={t("versions_hold")}
        description={t("versions_hold_text")}
        isSelected={held}
        onChange={(on) => task.run("update.choose", { name, held: on, automatic: null })}
      />
      {may_be_automatic ? (
        <Switch
          label={t("versions_automatic")}
          description={t("versions_automatic_text")}
          isSelected={automatic}
          onChange={(on) => task.run("update.choose", { name, held: null, automatic: on })}
        />
      ) : (
        <small>{t("versions_never_automatic")}</small>
      )}
    </Card>
  );
}
