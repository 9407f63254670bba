import type { PluginSummary } from "@/backend";
import { toolsKey, useRequests } from "@/blocked/requests";
import { useMarkSeen } from "@/blocked/seen";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { attentionOf } from "./attention";

export function ReviewUpdate({ name }: { name: string }) {
  const { review } = useNavigation();
  return <Button onPress={() => review({ update: name })}>{t("action_update")}</Button>;
}

export function ReviewTools({ name }: { name: string }) {
  const { reviewTools } = useNavigation();
  return <Button onPress={() => reviewTools(name)}>{t("action_review_tools")}</Button>;
}

export function ToolsChangedNotice({ plugin }: { plugin: PluginSummary }) {
  const message = attentionOf(plugin, "tools-changed");
  useMarkSeen(useRequests().flatMap(({ key }) => (key === toolsKey(plugin.name) ? [key] : [])));
  return message && <Notice tone="caution" message={message} action={<ReviewTools name={plugin.name} />} />;
}
