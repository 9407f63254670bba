import { useTranslation } from "react-i18next";
import type { PluginSummary } from "@/backend";
import { toolsKey, useRequests } from "@/blocked/requests";
import { useMarkSeen } from "@/blocked/seen";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useNavigation } from "@/navigation";
import { say } from "@/text/service";
import { attentionOf } from "./attention";

export function ReviewUpdate({ name }: { name: string }) {
  const { t } = useTranslation();
  const { review } = useNavigation();
  return <Button onPress={() => review({ update: name })}>{t("action.update")}</Button>;
}

export function ReviewTools({ name }: { name: string }) {
  const { t } = useTranslation();
  const { reviewTools } = useNavigation();
  return <Button onPress={() => reviewTools(name)}>{t("action.reviewTools")}</Button>;
}

export function ToolsChangedNotice({ plugin }: { plugin: PluginSummary }) {
  const message = attentionOf(plugin, "tools-changed");
  useMarkSeen(useRequests().flatMap(({ key }) => (key === toolsKey(plugin.name) ? [key] : [])));
  return (
    message && <Notice tone="caution" message={say(message)} action={<ReviewTools name={plugin.name} />} />
  );
}
