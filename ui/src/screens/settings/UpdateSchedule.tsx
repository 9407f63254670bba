import { useMethod, useTask } from "@/backend";
import { Card, Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Switch } from "@/components/Toggles";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";

export function UpdateSchedule() {
  const schedule = useMethod("update.schedule", {});
  const task = useTask();
  return (
    <Section title={t("schedule_title")}>
      <TaskError task={task} />
      <Loaded query={schedule} rows={1}>
        {({ enabled }) => (
          <Card>
            <Switch
              label={t("schedule_label")}
              description={t("schedule_text")}
              isSelected={enabled}
              onChange={(on) => task.run("update.set_schedule", { enabled: on }, () => schedule.refetch())}
            />
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
