import { useTranslation } from "react-i18next";
import { visible } from "@/text/visible";
import styles from "./SignIn.module.css";

export function Scopes({ scopes, added = [] }: { scopes: string[]; added?: string[] }) {
  const { t } = useTranslation();
  if (scopes.length === 0) return t("signIn.defaultScopes");
  return (
    <ul className={styles.scopes}>
      {[...new Set(scopes)].map((scope) => (
        <li key={scope} data-tone={added.includes(scope) ? "caution" : "neutral"}>
          <code>{visible(scope)}</code>
          {added.includes(scope) && <strong> {t("signIn.added")}</strong>}
        </li>
      ))}
    </ul>
  );
}
