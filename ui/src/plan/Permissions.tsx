import { useTranslation } from "react-i18next";
import type { PlanView, SandboxView } from "@/backend";
import { Section, Stack } from "@/components/Layout";
import { GapNotice } from "./GapNotice";
import { Limits } from "./Limits";
import styles from "./Permissions.module.css";
import { RightList } from "./RightList";
import { gap, rights } from "./rights";
import { Shortfalls } from "./Shortfalls";

export function Permissions({ plan, sandbox }: { plan: PlanView; sandbox: SandboxView | null }) {
  const { t } = useTranslation();
  const asked = rights(plan);
  return (
    <Stack>
      <GapNotice plan={plan} />
      <div className={styles.columns}>
        {/* "It asks for nothing" would be false comfort where nothing holds it to that. */}
        {(gap(plan) === null || asked.length > 0 || plan.account) && (
          <Section title={t("rights.can")}>
            <RightList rights={asked} account={plan.account} />
          </Section>
        )}
        <Limits plan={plan} sandbox={sandbox} />
      </div>
      {plan.mode === "remote" && <small>{t("rights.remote")}</small>}
      {sandbox && <Shortfalls protection={sandbox} />}
    </Stack>
  );
}
