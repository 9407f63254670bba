import { Ban, FolderOpen, FolderPen, Globe, KeyRound, Minus } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { PlanView } from "@/backend";
import { Section } from "@/components/Layout";
import { Notice } from "@/components/Notice";
import { visible } from "@/text/visible";
import styles from "./Permissions.module.css";
import { gap, limits, type Right, rights } from "./rights";

const ICONS = {
  network: Globe,
  "any-host": Globe,
  remote: Globe,
  read: FolderOpen,
  write: FolderPen,
  secret: KeyRound,
};

export function Permissions({ plan }: { plan: PlanView }) {
  const { t } = useTranslation();
  const unenforced = gap(plan);
  const held = limits(plan);
  return (
    <div className={styles.columns}>
      <Section title={t("rights.can")}>
        <RightList rights={rights(plan)} />
      </Section>
      <Section title={t("rights.cannot")}>
        {held.length > 0 && (
          <ul className={styles.list}>
            {held.map((limit) => (
              <li key={limit}>
                <Ban aria-hidden />
                {t(`rights.limit.${limit}`)}
              </li>
            ))}
          </ul>
        )}
        {unenforced ? (
          <Notice
            tone={unenforced === "full-access" ? "danger" : "caution"}
            message={t(`rights.gap.${unenforced}.title`)}
            hint={t(`rights.gap.${unenforced}.text`)}
          />
        ) : (
          plan.mode === "confined" && <small>{t("rights.enforced")}</small>
        )}
      </Section>
    </div>
  );
}

export function RightList({ rights }: { rights: Right[] }) {
  const { t } = useTranslation();
  return (
    <ul className={styles.list}>
      {rights.map(({ kind, target }) => {
        const Icon = ICONS[kind];
        return (
          <li key={`${kind} ${target}`}>
            <Icon aria-hidden />
            <span>
              {t(`rights.right.${kind}`)} {target !== "*" && <code>{visible(target)}</code>}
            </span>
          </li>
        );
      })}
      {rights.length === 0 && (
        <li>
          <Minus aria-hidden />
          {t("rights.none")}
        </li>
      )}
    </ul>
  );
}
