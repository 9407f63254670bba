import { useTranslation } from "react-i18next";
import { useLastingTask, useMethod } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import { Notice } from "@/components/Notice";
import { describeStep } from "@/text/steps";

/** The registry is never contacted before the user asks for a copy. */
export function RegistryOffer() {
  const { t } = useTranslation();
  const registry = useMethod("catalog.status", {}).data?.find(({ name }) => name === "registry");
  const task = useLastingTask("sync registry");
  const copy = () => task.run("catalog.sync", { names: ["registry"], registry_url: null });

  if (task.running) {
    return (
      <Notice
        role="status"
        tone="accent"
        message={describeStep(task.steps.at(-1) ?? { copied: 0 }, t)}
        action={<Button onPress={task.cancel}>{t("outcome.stop")}</Button>}
      />
    );
  }
  if (!registry || registry.synced_at || registry.forbidden) return null;
  if (task.error)
    return <ErrorNotice error={task.error} action={<Button onPress={copy}>{t("common.retry")}</Button>} />;
  return (
    <Notice
      tone="neutral"
      message={t("discover.registry.title")}
      hint={t("discover.registry.text")}
      action={<Button onPress={copy}>{t("discover.registry.action")}</Button>}
    />
  );
}
