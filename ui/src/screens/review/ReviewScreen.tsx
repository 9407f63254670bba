import { useTranslation } from "react-i18next";
import type { Source } from "@/app/navigation";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Facts } from "@/components/Facts";
import { Stack } from "@/components/Layout";
import { TaskError } from "@/secrets/TaskError";
import { ApprovalBar } from "./ApprovalBar";
import { InstalledDialog } from "./InstalledDialog";
import { Progress } from "./Progress";
import { ReviewBody } from "./ReviewBody";
import { useReview } from "./useReview";

interface Props extends Source {
  /** How many more reviews are queued. */
  waiting: number;
  onClose: () => void;
}

/** Each stage is a dialog of its own, so that focus never carries over to another stage's button. */
export function ReviewScreen({ source, link, waiting, onClose }: Props) {
  const { t } = useTranslation();
  const flow = useReview({ source, link });
  const { task, shown, installed } = flow;
  const aside = waiting > 0 && <Badge>{t("review.waiting", { count: waiting })}</Badge>;

  if (installed) return <InstalledDialog plugins={installed} aside={aside} onClose={onClose} />;

  if (!shown && task.error) {
    const footer = (
      <>
        <Button onPress={flow.reopen}>{t("common.retry")}</Button>
        <Button onPress={onClose}>{t("common.close")}</Button>
      </>
    );
    return (
      <Dialog key="refused" title={t("review.refused")} aside={aside} onClose={onClose} footer={footer}>
        <Stack>
          <TaskError task={task} />
          <Facts facts={[[t("plan.source"), source]]} />
        </Stack>
      </Dialog>
    );
  }

  if (!shown || task.running) {
    const stage =
      task.running === "plugin.install"
        ? "installing"
        : task.running === "review.build"
          ? "building"
          : "opening";
    const footer = <Button onPress={shown ? task.cancel : onClose}>{t("common.cancel")}</Button>;
    return (
      <Dialog
        key="progress"
        title={t(`review.${stage}`)}
        aside={aside}
        onClose={shown ? undefined : onClose}
        footer={footer}
      >
        <Stack>
          <Facts facts={[[t("plan.source"), source]]} />
          <Progress steps={task.steps} />
        </Stack>
      </Dialog>
    );
  }

  return (
    <Dialog
      key="review"
      wide
      title={t("review.title")}
      aside={aside}
      onClose={onClose}
      footer={<ApprovalBar flow={flow} review={shown} onCancel={onClose} />}
    >
      <ReviewBody flow={flow} review={shown} />
    </Dialog>
  );
}
