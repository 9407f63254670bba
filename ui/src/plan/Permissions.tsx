import type { PlanView, SandboxView } from "@/backend";
import { Section, Stack } from "@/components/Layout";
import { t } from "@/i18n";
import { gap, permissionsOf } from "./access";
import { GapNotice } from "./GapNotice";
import { Limits } from "./Limits";
import { PermissionList } from "./PermissionList";
import styles from "./Permissions.module.css";
import { Shortfalls } from "./Shortfalls";

export function Permissions({ plan, sandbox }: { plan: PlanView; sandbox: SandboxView | null }) {
  const asked = permissionsOf(plan);
  return (
    <Stack>
      <GapNotice plan={plan} />
      <div className={styles.columns}>
        {/* "It asks for nothing" would be false comfort where nothing holds it to that. */}
        {(gap(plan) === null || asked.length > 0 || plan.account) && (
          <Section title={t("permissions_can")}>
            <PermissionList permissions={asked} account={plan.account} />
          </Section>
        )}
        <Limits plan={plan} sandbox={sandbox} />
      </div>
      {plan.mode === "remote" && <small>{t("permissions_remote")}</small>}
      {sandbox && <Shortfalls protection={sandbox} />}
    </Stack>
  );
}
