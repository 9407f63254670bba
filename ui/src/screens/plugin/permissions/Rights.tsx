import { CircleUserRound, FolderPlus, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { type Permission, type PlanView, type ProjectPermission, useChange } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import styles from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { AccountRight } from "@/plan/AccountRight";
import { phrase, plainText, Words } from "@/plan/phrase";
import { PROJECT } from "@/plan/project";
import { RightIcon, RightWords, rightPhrase } from "@/plan/RightList";
import { byPermission, type Right, rightOf, rights, withoutLesserProject } from "@/plan/rights";
import { AllowDialog, SUBJECTS, type Subject } from "./AllowDialog";

interface Props {
  plan: PlanView;
  inProjects: ProjectPermission[];
}

/** What a confined plugin may do now, and the ways to change that. */
export function Rights({ plan, inProjects }: Props) {
  const { t } = useTranslation();
  const allow = useChange("plugin.allow");
  const revoke = useChange("plugin.revoke");
  const [allowing, setAllowing] = useState<Subject | null>(null);
  const { name } = plan;
  const held = [
    ...withoutLesserProject(plan.permissions).map((permission) => ({ permission, projects: [] })),
    ...byPermission(inProjects),
  ];
  const givenValues = rights(plan).filter(({ kind }) => kind === "secret" || kind === "variable");
  const isBusy = allow.isPending || revoke.isPending;
  const error = allow.error ?? revoke.error;

  const take = (permission: Permission) => {
    allow.reset();
    revoke.mutate({ name, permission });
  };
  const give = (permission: Permission, onSuccess?: () => void) => {
    revoke.reset();
    allow.mutate({ name, permission }, { onSuccess });
  };
  const switchProject = (isWritable: boolean) =>
    isWritable ? give({ read: PROJECT }, () => take({ write: PROJECT })) : give({ write: PROJECT });

  return (
    <Section title={t("rights.can")}>
      {error && <ErrorNotice error={error} />}
      <ul className={styles.group}>
        {held.map(({ permission, projects }) => {
          const right = rightOf(permission);
          const isProject = right.target === PROJECT && projects.length === 0;
          return (
            <RightRow key={JSON.stringify([permission, projects])} right={right} projects={projects}>
              {isProject && (
                <Button isDisabled={isBusy} onPress={() => switchProject(right.kind === "write")}>
                  {t(right.kind === "write" ? "grants.readOnly" : "grants.writable")}
                </Button>
              )}
              <Button
                aria-label={t("grants.revokeNamed", { right: plainText(rightPhrase(t, right)) })}
                isDisabled={isBusy}
                // Revoking only the write would leave a read that is not listed beside it.
                onPress={() => take(isProject ? { read: PROJECT } : permission)}
              >
                {t("grants.revoke")}
              </Button>
            </RightRow>
          );
        })}
        {givenValues.map((right) => (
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
          {SUBJECTS.map((subject) => (
            <Button
              key={subject}
              icon={subject === "path" ? FolderPlus : Plus}
              onPress={() => setAllowing(subject)}
            >
              {t(`grants.${subject}.action`)}
            </Button>
          ))}
        </li>
      </ul>
      <small>{t(held.length > 0 ? "grants.note" : "grants.none")}</small>
      {allowing && <AllowDialog plan={plan} subject={allowing} onClose={() => setAllowing(null)} />}
    </Section>
  );
}

interface RowProps {
  right: Right;
  /** The only projects in which it holds. */
  projects?: string[];
  children?: ReactNode;
}

function RightRow({ right, projects = [], children }: RowProps) {
  const { t } = useTranslation();
  return (
    <li className={styles.item}>
      <RightIcon right={right} />
      <div className={styles.text}>
        <RightWords right={right} />
        {projects.length > 0 && (
          <small>
            <Words phrase={phrase((project) => t("grants.onlyIn", { project }), projects.join(", "))} />
          </small>
        )}
      </div>
      {children}
    </li>
  );
}
