import { CircleUserRound, FolderPlus, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { type PlanView, useChange } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import styles from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { AccountRight } from "@/plan/AccountRight";
import { RIGHT_ICONS, RightWords } from "@/plan/RightList";
import { type Right, rightOf, rights } from "@/plan/rights";
import { AllowDialog, type Subject } from "./AllowDialog";

/** What a confined plugin may do now, and the ways to change that. */
export function Rights({ plan }: { plan: PlanView }) {
  const { t } = useTranslation();
  const revoke = useChange("plugin.revoke");
  const [allowing, setAllowing] = useState<Subject | null>(null);
  const { name, permissions } = plan;
  const secrets = rights(plan).filter(({ kind }) => kind === "secret");
  return (
    <Section title={t("rights.can")}>
      {revoke.error && <ErrorNotice error={revoke.error} />}
      <ul className={styles.group}>
        {permissions.map((permission) => {
          const right = rightOf(permission);
          const words = `${t(`rights.right.${right.kind}`)} ${right.target}`;
          return (
            <RightRow key={`${right.kind} ${right.target}`} right={right}>
              <Button
                aria-label={t("grants.revokeNamed", { right: words })}
                isDisabled={revoke.isPending}
                onPress={() => revoke.mutate({ name, permission })}
              >
                {t("grants.revoke")}
              </Button>
            </RightRow>
          );
        })}
        {secrets.map((right) => (
          <RightRow key={right.target} right={right} />
        ))}
        {plan.account && (
          <li className={styles.item}>
            <CircleUserRound aria-hidden />
            <div className={styles.text}>
              <AccountRight account={plan.account} />
            </div>
          </li>
        )}
        <li className={styles.item}>
          <small className={styles.text}>{t(permissions.length > 0 ? "grants.note" : "grants.none")}</small>
          <Button icon={Plus} onPress={() => setAllowing("host")}>
            {t("grants.host.action")}
          </Button>
          <Button icon={FolderPlus} onPress={() => setAllowing("path")}>
            {t("grants.path.action")}
          </Button>
        </li>
      </ul>
      {allowing && <AllowDialog plan={plan} subject={allowing} onClose={() => setAllowing(null)} />}
    </Section>
  );
}

function RightRow({ right, children }: { right: Right; children?: ReactNode }) {
  const Icon = RIGHT_ICONS[right.kind];
  return (
    <li className={styles.item}>
      <Icon aria-hidden />
      <div className={styles.text}>
        <RightWords right={right} />
      </div>
      {children}
    </li>
  );
}
