import { Ban, ShieldCheck } from "lucide-react";
import type { PlanView, SandboxView } from "@/backend";
import { Section } from "@/components/Layout";
import { t } from "@/i18n";
import { gap, isSandboxLost, limits } from "./access";
import styles from "./Permissions.module.css";

/** "It cannot", and what holds it to that. */
export function Limits({ plan, sandbox }: { plan: PlanView; sandbox: SandboxView | null }) {
  const inProjects = sandbox?.project_permissions.map(({ permission }) => permission) ?? [];
  const held = limits({ ...plan, permissions: [...plan.permissions, ...inProjects] });
  if (held.length === 0 || isSandboxLost(plan.enforced, sandbox?.enforced)) return null;
  const scope = gap(plan) === null ? "all" : plan.enforced.files ? "files" : "network";
  return (
    <Section title={t("permissions_cannot")}>
      <ul className={styles.list}>
        {held.map((limit) => (
          <li key={limit}>
            <Ban aria-hidden />
            {t(`permissions_limit_${limit}`)}
          </li>
        ))}
      </ul>
      {sandbox && sandbox.mechanism !== "none" && (
        <small className={styles.enforced}>
          <ShieldCheck aria-hidden />
          {t(`permissions_enforced_${scope}`, { mechanism: t(`sandbox_mechanism_${sandbox.mechanism}`) })}
        </small>
      )}
    </Section>
  );
}
