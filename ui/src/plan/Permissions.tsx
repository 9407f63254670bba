import { Ban, FolderOpen, FolderPen, Globe, KeyRound, Minus } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { PlanView } from "@/backend";
import { Section, Stack } from "@/components/Layout";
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
  const asked = rights(plan);
  return (
    <Stack>
      {unenforced && (
        <Notice
          tone={unenforced === "full-access" ? "danger" : "caution"}
          message={t(`rights.gap.${unenforced}.title`)}
          hint={t(`rights.gap.${unenforced}.text`)}
        />
      )}
      <div className={styles.columns}>
        {/* "It asks for nothing" would be false comfort beside full access. */}
        {(plan.mode !== "host" || asked.length > 0) && (
          <Section title={t("rights.can")}>
            <RightList rights={asked} />
          </Section>
        )}
        {held.length > 0 && (
          <Section title={t("rights.cannot")}>
            <ul className={styles.list}>
              {held.map((limit) => (
                <li key={limit}>
                  <Ban aria-hidden />
                  {t(`rights.limit.${limit}`)}
                </li>
              ))}
            </ul>
            {plan.mode === "confined" && <small>{t("rights.enforced")}</small>}
          </Section>
        )}
      </div>
    </Stack>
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
