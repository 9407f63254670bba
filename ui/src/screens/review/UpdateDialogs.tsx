import type { ReactNode } from "react";
import type { PluginReview, PluginSummary, ToolReview } from "@/backend";
import { ToolDiff } from "@/changes/ToolDiff";
import { ArmedButton } from "@/components/ArmedButton";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Facts } from "@/components/Facts";
import { Stack } from "@/components/Layout";
import { NextStep } from "@/components/NextStep";
import { Notice } from "@/components/Notice";
import { reveal } from "@/components/reveal";
import { t } from "@/i18n";
import { CloseDialogsContext } from "@/navigation";
import { TaskError } from "@/secrets/TaskError";
import { needsUser } from "@/status/StateBadge";
import { say } from "@/text/message";
import { displayName } from "@/text/names";
import type { ReviewFlow } from "./useReview";

interface Props {
  aside: ReactNode;
  onClose: () => void;
}

/** The second half of an update's review, since only a trial start can tell its tools. */
export function NewToolsDialog({ flow, tools, ...dialog }: Props & { flow: ReviewFlow; tools: ToolReview }) {
  const footer = (
    <>
      <Button onPress={dialog.onClose}>{t("update_keep")}</Button>
      <ArmedButton onPress={() => flow.update(tools.digest)}>{t("update_approve_tools")}</ArmedButton>
    </>
  );
  return (
    <Dialog wide title={t("update_tools_title")} footer={footer} {...dialog}>
      <Stack>
        {flow.task.error && (
          <div ref={reveal}>
            <TaskError task={flow.task} action={<Button onPress={flow.reopen}>{t("review_again")}</Button>} />
          </div>
        )}
        <p>{t("update_tools_text")}</p>
        <ToolDiff changes={tools.changes} />
      </Stack>
    </Dialog>
  );
}

/** In place of the review, since nothing in it could be approved. */
export function SignerChangedDialog({ plugin, ...dialog }: Props & { plugin: PluginReview }) {
  const signer = plugin.changes.find(({ kind }) => kind === "signer");
  const footer = <Button onPress={dialog.onClose}>{t("update_keep")}</Button>;
  return (
    <Dialog title={t("update_stopped")} footer={footer} {...dialog}>
      <Stack>
        <Notice
          role="alert"
          tone="danger"
          message={t("update_stopped_text", { name: plugin.name, version: plugin.version })}
          hint={t("update_stopped_hint")}
        />
        {signer && (
          <Facts
            facts={[
              [t("update_signer_before"), say(signer.before ?? "")],
              [t("update_signer_after"), say(signer.after ?? "")],
            ]}
          />
        )}
      </Stack>
    </Dialog>
  );
}

type UpdatedProps = Props & { plugin: PluginSummary; wording: "update" | "reimport" };

export function UpdatedDialog({ plugin, wording, ...dialog }: UpdatedProps) {
  const footer = <Button onPress={dialog.onClose}>{t("common_done")}</Button>;
  return (
    <Dialog title={t(`${wording}_done`)} footer={footer} {...dialog}>
      <Stack>
        <Notice
          tone="good"
          message={t(`${wording}_done_text`, { name: displayName(plugin), version: plugin.version })}
          hint={t("update_done_hint")}
        />
        {needsUser(plugin.state) && (
          <CloseDialogsContext value={dialog.onClose}>
            <Notice
              tone="caution"
              message={plugin.reason}
              hint={plugin.next_step}
              action={<NextStep step={plugin.next_step} />}
            />
          </CloseDialogsContext>
        )}
      </Stack>
    </Dialog>
  );
}
