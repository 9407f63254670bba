import { useTranslation } from "react-i18next";
import type { SignInPlan } from "@/backend";
import { visible } from "@/text/visible";
import { Fact } from "./Fact";
import { Scopes } from "./Scopes";
import styles from "./SignIn.module.css";

export function PlanFacts({ plan }: { plan: SignInPlan }) {
  const { t } = useTranslation();
  return (
    <dl className={styles.facts}>
      <Fact name={t("signIn.provider")}>
        <code className={styles.provider}>{visible(plan.provider)}</code>
      </Fact>
      {plan.token_host && (
        <Fact name={t("signIn.tokenHost")}>
          <code>{visible(plan.token_host)}</code>
        </Fact>
      )}
      <Fact name={t("signIn.scopes")}>
        <Scopes scopes={plan.scopes} added={plan.added_scopes} />
      </Fact>
      <Fact name={t("signIn.recipient")}>
        <strong>{plan.plugin}</strong> {t(plan.recipient ? "signIn.at" : "signIn.local")}{" "}
        {plan.recipient && <code>{visible(plan.recipient)}</code>}
      </Fact>
    </dl>
  );
}
