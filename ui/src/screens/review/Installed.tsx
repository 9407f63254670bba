import { useTranslation } from "react-i18next";
import type { PluginSummary } from "@/backend";
import { ClientEntry } from "@/clients/ClientEntry";
import { Stack } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { needsUser } from "@/status/StateBadge";
import { splitMessage } from "@/text/message";
import { displayName } from "@/text/names";

export function Installed({ plugins }: { plugins: PluginSummary[] }) {
  const { t } = useTranslation();
  return (
    <Stack>
      {plugins.map((plugin) => {
        const name = displayName(plugin);
        return needsUser(plugin.state) ? (
          <Notice
            key={plugin.name}
            tone="caution"
            message={t("review.installedWaiting", { name })}
            hint={splitMessage(plugin.reason).headline}
          />
        ) : (
          <Notice
            key={plugin.name}
            tone="good"
            message={t("review.installedReady", { name, count: plugin.tool_count })}
          />
        );
      })}
      <ClientEntry />
    </Stack>
  );
}
