import type { PluginDetail } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { isSandboxLost } from "@/plan/access";
import { GapNotice } from "@/plan/GapNotice";

/** Says so when an installed plugin is held to less than all its permissions. */
export function ProtectionNotice({ plugin: { plan, sandbox } }: { plugin: PluginDetail }) {
  const { go } = useNavigation();
  if (!isSandboxLost(plan.enforced, sandbox?.enforced)) return <GapNotice plan={plan} />;
  return (
    <Notice
      tone="danger"
      message={t("sandbox_lost_title")}
      hint={t("sandbox_lost_text")}
      action={<Button onPress={() => go({ screen: "settings" })}>{t("sandbox_lost_action")}</Button>}
    />
  );
}
