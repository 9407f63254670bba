import type { PluginSummary, Task } from "@/backend";
import { Button } from "@/components/Button";
import { Row } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { attentionOf } from "./attention";

export function ReviewAgain({ name }: { name: string }) {
  const { review } = useNavigation();
  return <Button onPress={() => review({ reimport: name })}>{t("review_again")}</Button>;
}

/** The one offer to review a plugin that an earlier Plugyard imported. */
export function NewReviewNotice({ plugin, task }: { plugin: PluginSummary; task: Task }) {
  const { name } = plugin;
  const message = attentionOf(plugin, "new-review");
  const answers = (
    <Row>
      <Button variant="quiet" onPress={() => task.run("import.decline", { name })}>
        {t("new_review_decline")}
      </Button>
      <ReviewAgain name={name} />
    </Row>
  );
  return message && <Notice tone="accent" message={message} hint={t("new_review_hint")} action={answers} />;
}
