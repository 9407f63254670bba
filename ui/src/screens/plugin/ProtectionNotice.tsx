import { useTranslation } from "react-i18next";
import type { PluginDetail } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useNavigation } from "@/navigation";
import { GapNotice } from "@/plan/GapNotice";
import { isSandboxLost } from "@/plan/rights";

/** Says so when an installed plugin is held to less than all its permissions. */
export function ProtectionNotice({ plugin: { plan, sandbox } }: { plugin: PluginDetail }) {
  const { t } = useTranslation();
  const { go } = useNavigation();
  if (!isSandboxLost(plan.enforced, sandbox?.enforced)) return <GapNotice plan={plan} />;
  return (
    <Notice
      tone="danger"
      message={t("sandbox.lost.title")}
      hint={t("sandbox.lost.text")}
      action={<Button onPress={() => go({ screen: "settings" })}>{t("sandbox.lost.action")}</Button>}
    />
  );
}
