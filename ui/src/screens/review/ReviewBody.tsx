import { useTranslation } from "react-i18next";
import type { PluginReview, Review } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Facts } from "@/components/Facts";
import { Section, Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { Identity } from "@/plan/Identity";
import { LaunchSection } from "@/plan/LaunchSection";
import { Permissions } from "@/plan/Permissions";
import { Signature } from "@/plan/Signature";
import { Warnings } from "@/plan/Warnings";
import { TaskError } from "@/secrets/TaskError";
import { SettingsForm } from "@/settings-form/SettingsForm";
import { visible } from "@/text/visible";
import { InstallScripts } from "./InstallScripts";
import styles from "./ReviewBody.module.css";
import { UnknownKey } from "./UnknownKey";
import { type ReviewFlow, settingPrefix } from "./useReview";

export function ReviewBody({ flow, review }: { flow: ReviewFlow; review: Review }) {
  const { t } = useTranslation();
  const reviewAgain = <Button onPress={flow.reopen}>{t("review.again")}</Button>;
  const outdated = flow.task.error?.code === "source-changed" || flow.task.error?.code === "approval-needed";
  return (
    <Stack gap="loose">
      <TaskError task={flow.task} action={outdated && reviewAgain} />
      {flow.previewError && !flow.task.error && (
        <ErrorNotice error={flow.previewError} action={reviewAgain} />
      )}
      {review.plugins.map((plugin) => (
        <PluginPart
          key={plugin.name}
          flow={flow}
          plugin={plugin}
          prefix={settingPrefix(review, plugin.name)}
        />
      ))}
      {review.skipped.map(({ name, reason }) => (
        <Notice key={name} tone="neutral" message={t("review.skipped", { name })} hint={reason} />
      ))}
    </Stack>
  );
}

function PluginPart({ flow, plugin, prefix }: { flow: ReviewFlow; plugin: PluginReview; prefix: string }) {
  const { t } = useTranslation();
  return (
    <>
      <Stack gap="tight">
        <Identity plan={plugin} heading="h2">
          <Signature plan={plugin} />
        </Identity>
        {plugin.description && (
          <p className={styles.description}>{visible(plugin.description.trim().replace(/\r?\n/g, " "))}</p>
        )}
        {plugin.signature !== "built-in" && <Facts facts={[[t("plan.source"), plugin.source]]} />}
        {plugin.replaces && (
          <Notice
            tone="accent"
            message={t("review.replaces", { name: plugin.name, version: plugin.replaces })}
          />
        )}
        {plugin.signature === "unknown-key" && plugin.signer_key && (
          <UnknownKey publicKey={plugin.signer_key} onTrust={flow.trust} />
        )}
        <Warnings warnings={plugin.warning_details.filter(({ code }) => code !== "unknown-key")} />
      </Stack>
      <Permissions plan={plugin} sandbox={plugin.sandbox} />
      <LaunchSection plan={plugin} sandbox={plugin.sandbox} />
      {plugin.code.kind === "package" && plugin.code.install_scripts.length > 0 && (
        <InstallScripts
          scripts={plugin.code.install_scripts}
          allowed={flow.allowScripts}
          onChange={flow.setAllowScripts}
        />
      )}
      {plugin.config.length > 0 && (
        <Section title={t("plugin.tab.settings")}>
          <SettingsForm
            settings={plugin.config}
            prefix={prefix}
            draft={flow.draft}
            onChange={flow.setDraft}
          />
        </Section>
      )}
    </>
  );
}
