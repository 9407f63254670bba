import { Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { PluginDetail, Task } from "@/backend";
import { RequestList } from "@/blocked/RequestList";
import { useRequests } from "@/blocked/requests";
import { Button } from "@/components/Button";
import { Facts } from "@/components/Facts";
import { Card, Row, Section, Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { LaunchSection } from "@/plan/LaunchSection";
import { Signature } from "@/plan/Signature";
import { NextAction } from "@/status/NextAction";
import { PluginSwitch } from "@/status/PluginSwitch";
import { needsUser, STATE_LOOKS } from "@/status/StateBadge";
import { visibleLines } from "@/text/visible";
import { ProtectionNotice } from "./ProtectionNotice";

export function Overview({
  plugin,
  task,
  onRemove,
}: {
  plugin: PluginDetail;
  task: Task;
  onRemove: () => void;
}) {
  const { t } = useTranslation();
  const { status, plan } = plugin;
  const requests = useRequests().filter((host) => host.plugin === plan.name && !host.waiting && !host.never);
  const facts: [string, string][] = [
    [t("plan.source"), plan.source],
    [t("plugin.dataFolder"), plugin.data_folder],
    [t("plugin.digest"), plugin.digest],
  ];
  if (status.pid !== null) facts.push([t("plugin.process"), String(status.pid)]);
  return (
    <Stack gap="loose">
      <Stack>
        {needsUser(status.state) && !task.error && (
          <Notice
            tone={STATE_LOOKS[status.state].tone}
            message={status.reason}
            hint={status.state === "needs-sign-in" ? status.next_step : undefined}
            action={<NextAction plugin={status} task={task} />}
          />
        )}
        <ProtectionNotice plugin={plugin} />
        {plan.description && <p>{visibleLines(plan.description)}</p>}
        <Card>
          <Stack>
            <PluginSwitch plugin={status} option="enabled" task={task} />
            <PluginSwitch plugin={status} option="auto_start" task={task} />
          </Stack>
        </Card>
      </Stack>
      <RequestList requests={requests} />
      <LaunchSection plan={plan} sandbox={plugin.sandbox} />
      <Section title={t("plugin.details")} action={<Signature plan={plan} />}>
        <Facts facts={facts} />
      </Section>
      <Row>
        <Button icon={Trash2} onPress={onRemove}>
          {t("remove.action")}
        </Button>
      </Row>
    </Stack>
  );
}
