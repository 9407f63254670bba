import { useLastingTask, useMethod } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { describeStep } from "@/text/steps";

/** The registry is never contacted before the user asks for a copy. */
export function RegistryOffer() {
  const registry = useMethod("catalog.status", {}).data?.find(({ name }) => name === "registry");
  const task = useLastingTask("sync registry");
  const copy = () => task.run("catalog.sync", { names: ["registry"], registry_url: null });

  if (task.running) {
    return (
      <Notice
        role="status"
        tone="accent"
        message={describeStep(task.steps.at(-1) ?? { copied: 0 })}
        action={<Button onPress={task.cancel}>{t("outcome_stop")}</Button>}
      />
    );
  }
  if (!registry || registry.synced_at || registry.forbidden) return null;
  if (task.error)
    return <ErrorNotice error={task.error} action={<Button onPress={copy}>{t("common_retry")}</Button>} />;
  return (
    <Notice
      tone="neutral"
      message={t("discover_registry_title")}
      hint={t("discover_registry_text")}
      action={<Button onPress={copy}>{t("discover_registry_action")}</Button>}
    />
  );
}
