import { useTranslation } from "react-i18next";
import type { PluginSummary, Task } from "@/backend";
import { Button } from "@/components/Button";
import { Row } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { useNavigation } from "@/navigation";
import { say } from "@/text/service";
import { attentionOf } from "./attention";

export function ReviewAgain({ name }: { name: string }) {
  const { t } = useTranslation();
  const { review } = useNavigation();
  return <Button onPress={() => review({ reimport: name })}>{t("newReview.action")}</Button>;
}

/** The one offer to review a plugin that an earlier Plugyard imported. */
export function NewReviewNotice({ plugin, task }: { plugin: PluginSummary; task: Task }) {
  const { t } = useTranslation();
  const { name } = plugin;
  const message = attentionOf(plugin, "new-review");
  const answers = (
    <Row>
      <Button variant="quiet" onPress={() => task.run("import.decline", { name })}>
        {t("newReview.decline")}
      </Button>
      <ReviewAgain name={name} />
    </Row>
  );
  return (
    message && <Notice tone="accent" message={say(message)} hint={t("newReview.hint")} action={answers} />
  );
}
