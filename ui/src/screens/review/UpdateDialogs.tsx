import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { PluginReview, PluginSummary, ToolReview } from "@/backend";
import { ToolDiff } from "@/changes/ToolDiff";
import { ArmedButton } from "@/components/ArmedButton";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Facts } from "@/components/Facts";
import { Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { reveal } from "@/components/reveal";
import { TaskError } from "@/secrets/TaskError";
import { needsUser } from "@/status/StateBadge";
import { displayName } from "@/text/names";
import { say } from "@/text/service";
import type { ReviewFlow } from "./useReview";

interface Props {
  aside: ReactNode;
  onClose: () => void;
}

/** The second half of an update's review, since only a trial start can tell its tools. */
export function NewToolsDialog({ flow, tools, ...dialog }: Props & { flow: ReviewFlow; tools: ToolReview }) {
  const { t } = useTranslation();
  const footer = (
    <>
      <Button onPress={dialog.onClose}>{t("update.keep")}</Button>
      <ArmedButton onPress={() => flow.update(tools.digest)}>{t("update.approveTools")}</ArmedButton>
    </>
  );
  return (
    <Dialog wide title={t("update.toolsTitle")} footer={footer} {...dialog}>
      <Stack>
        {flow.task.error && (
          <div ref={reveal}>
            <TaskError task={flow.task} action={<Button onPress={flow.reopen}>{t("review.again")}</Button>} />
          </div>
        )}
        <p>{t("update.toolsText")}</p>
        <ToolDiff changes={tools.changes} />
      </Stack>
    </Dialog>
  );
}

/** In place of the review, since nothing in it could be approved. */
export function SignerChangedDialog({ plugin, ...dialog }: Props & { plugin: PluginReview }) {
  const signer = plugin.changes.find(({ kind }) => kind === "signer");
  const bare = (signedBy: string | null) => signedBy?.replace(/^the key /, "") ?? "";
  const { t } = useTranslation();
  const footer = <Button onPress={dialog.onClose}>{t("update.keep")}</Button>;
  return (
    <Dialog title={t("update.stopped")} footer={footer} {...dialog}>
      <Stack>
        <Notice
          role="alert"
          tone="danger"
          message={t("update.stoppedText", { name: plugin.name, version: plugin.version })}
          hint={t("update.stoppedHint")}
        />
        {signer && (
          <Facts
            facts={[
              [t("update.signerBefore"), say(bare(signer.before))],
              [t("update.signerAfter"), say(bare(signer.after))],
            ]}
          />
        )}
      </Stack>
    </Dialog>
  );
}

type UpdatedProps = Props & { plugin: PluginSummary; wording: "update" | "reimport" };

export function UpdatedDialog({ plugin, wording, ...dialog }: UpdatedProps) {
  const { t } = useTranslation();
  const footer = <Button onPress={dialog.onClose}>{t("common.done")}</Button>;
  return (
    <Dialog title={t(`${wording}.done`)} footer={footer} {...dialog}>
      <Stack>
        <Notice
          tone="good"
          message={t(`${wording}.doneText`, { name: displayName(plugin), version: plugin.version })}
          hint={t("update.doneHint")}
        />
        {needsUser(plugin.state) && <Notice tone="caution" message={say(plugin.reason)} />}
      </Stack>
    </Dialog>
  );
}
