import type { TFunction } from "i18next";
import {
  CircleUserRound,
  EthernetPort,
  FolderGit2,
  FolderOpen,
  FolderPen,
  Globe,
  KeyRound,
  Minus,
  Network,
  Variable,
} from "lucide-react";
import { useTranslation } from "react-i18next";
import type { AccountView } from "@/backend";
import { AccountRight } from "./AccountRight";
import styles from "./Permissions.module.css";
import { type Phrase, pathPhrase, phrase, Words } from "./phrase";
import { PROJECT } from "./project";
import type { Right } from "./rights";

const ICONS = {
  network: Globe,
  "private-network": Network,
  "any-host": Globe,
  remote: Globe,
  read: FolderOpen,
  write: FolderPen,
  listen: EthernetPort,
  "any-port": EthernetPort,
  secret: KeyRound,
  variable: Variable,
};

export function RightIcon({ right: { kind, target } }: { right: Right }) {
  const Icon = target === PROJECT ? FolderGit2 : ICONS[kind];
  return <Icon aria-hidden />;
}

export function rightPhrase(t: TFunction, { kind, target }: Right): Phrase {
  const verb = t(`rights.right.${kind}`);
  const words = (slot: string) => (target === "*" ? verb : `${verb} ${slot}`);
  return kind === "read" || kind === "write" ? pathPhrase(t, words, target) : phrase(words, target);
}

export function RightWords({ right }: { right: Right }) {
  const { t } = useTranslation();
  return (
    <span>
      <Words phrase={rightPhrase(t, right)} />
      {right.kind === "private-network" && ` ${t("rights.private")}`}
    </span>
  );
}

export function RightList({ rights, account }: { rights: Right[]; account?: AccountView | null }) {
  const { t } = useTranslation();
  return (
    <ul className={styles.list}>
      {rights.map((right) => (
        <li key={`${right.kind} ${right.target}`}>
          <RightIcon right={right} />
          <RightWords right={right} />
        </li>
      ))}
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
