import type { ReactNode } from "react";
import { ConnectOffer } from "@/clients/ConnectOffer";
import { Remarks } from "@/clients/Edits";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import group from "@/components/Group.module.css";
import { t } from "@/i18n";
import { obstacleInError } from "@/secrets/obstacle";
import { TaskError } from "@/secrets/TaskError";
import { OutcomeRow } from "./OutcomeRow";
import type { ReviewFlow } from "./useReview";

interface Props {
  flow: ReviewFlow;
  aside: ReactNode;
  onClose: () => void;
}

/** How each approved plugin fares, while they are installed and afterwards. */
export function OutcomesDialog({ flow, aside, onClose }: Props) {
  const { purpose, outcomes } = flow;
  const all = [...outcomes.byName];
  const done = all.filter(([, { kind }]) => kind === "succeeded").length;
  // Locked secrets are dealt with once, for all the plugins that they stopped.
  const locked = all.flatMap(([name, outcome]) =>
    outcome.kind === "failed" && outcome.error && obstacleInError(outcome.error)
      ? [{ name, error: outcome.error }]
      : [],
  );
  const unlock = {
    error: locked[0]?.error ?? null,
    retry: () => outcomes.resume(locked.map(({ name }) => name)),
  };
  const rows = (
    <ul className={group.group} aria-live="polite">
      {all.map(([name, outcome]) => (
        <OutcomeRow key={name} flow={flow} name={name} outcome={outcome} />
      ))}
    </ul>
  );

  if (outcomes.isBusy) {
    const stop = <Button onPress={outcomes.stop}>{t("outcome_stop")}</Button>;
    return (
      <Dialog key="running" wide title={t(`${purpose}_running`)} aside={aside} footer={stop}>
        {rows}
      </Dialog>
    );
  }

  const footer = (
    <>
      {purpose === "adopt" && done > 0 && (
        <div>
          <small>{t("adopt_undo_note")}</small>
        </div>
      )}
      <Button onPress={onClose}>{t("common_done")}</Button>
    </>
  );
  return (
    <Dialog
      key="finished"
      wide
      title={t(`${purpose}_finished`, { done, count: all.length })}
      aside={aside}
      onClose={onClose}
      footer={footer}
    >
      <TaskError task={unlock} />
      {rows}
      <Remarks {...outcomes.remarks} />
      {purpose === "install" && done > 0 && <ConnectOffer />}
    </Dialog>
  );
}
