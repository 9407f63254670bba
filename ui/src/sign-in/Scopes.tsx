import { t } from "@/i18n";
import { visible } from "@/text/visible";
import styles from "./SignIn.module.css";

export function Scopes({ scopes, added = [] }: { scopes: string[]; added?: string[] }) {
  if (scopes.length === 0) return t("sign_in_default_scopes");
  return (
    <ul className={styles.scopes}>
      {[...new Set(scopes)].map((scope) => (
        <li key={scope} data-tone={added.includes(scope) ? "caution" : "neutral"}>
          <code>{visible(scope)}</code>
          {added.includes(scope) && <strong> {t("sign_in_added")}</strong>}
        </li>
      ))}
    </ul>
  );
}
