import { CircleUserRound, FolderOpen, FolderPen, Globe, KeyRound, Minus, Network } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { AccountView } from "@/backend";
import { visible } from "@/text/visible";
import { AccountRight } from "./AccountRight";
import styles from "./Permissions.module.css";
import type { Right } from "./rights";

export const RIGHT_ICONS = {
  network: Globe,
  "private-network": Network,
  "any-host": Globe,
  remote: Globe,
  read: FolderOpen,
  write: FolderPen,
  secret: KeyRound,
};

export function RightWords({ right: { kind, target } }: { right: Right }) {
  const { t } = useTranslation();
  return (
    <span>
      {t(`rights.right.${kind}`)} {target !== "*" && <code>{visible(target)}</code>}
      {kind === "private-network" && ` ${t("rights.private")}`}
    </span>
  );
}

export function RightList({ rights, account }: { rights: Right[]; account?: AccountView | null }) {
  const { t } = useTranslation();
  return (
    <ul className={styles.list}>
      {rights.map((right) => {
        const Icon = RIGHT_ICONS[right.kind];
        return (
          <li key={`${right.kind} ${right.target}`}>
            <Icon aria-hidden />
            <RightWords right={right} />
          </li>
        );
      })}
      {account && (
        <li>
          <CircleUserRound aria-hidden />
          <AccountRight account={account} />
        </li>
      )}
      {rights.length === 0 && !account && (
        <li>
          <Minus aria-hidden />
          {t("rights.none")}
        </li>
      )}
    </ul>
  );
}
