import { Ban, ShieldCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { PlanView, SandboxView } from "@/backend";
import { Section } from "@/components/Layout";
import styles from "./Permissions.module.css";
import { gap, isSandboxLost, limits } from "./rights";

/** "It cannot", and what holds it to that. */
export function Limits({ plan, sandbox }: { plan: PlanView; sandbox: SandboxView | null }) {
  const { t } = useTranslation();
  const inProjects = sandbox?.project_permissions.map(({ permission }) => permission) ?? [];
  const held = limits({ ...plan, permissions: [...plan.permissions, ...inProjects] });
  if (held.length === 0 || isSandboxLost(plan.enforced, sandbox?.enforced)) return null;
  const scope = gap(plan) === null ? "all" : plan.enforced.files ? "files" : "network";
  return (
    <Section title={t("rights.cannot")}>
      <ul className={styles.list}>
        {held.map((limit) => (
          <li key={limit}>
            <Ban aria-hidden />
            {t(`rights.limit.${limit}`)}
          </li>
        ))}
      </ul>
      {sandbox && sandbox.mechanism !== "none" && (
        <small className={styles.enforced}>
          <ShieldCheck aria-hidden />
          {t(`rights.enforced.${scope}`, { mechanism: t(`sandbox.mechanism.${sandbox.mechanism}`) })}
        </small>
      )}
    </Section>
  );
}
