import type { Account } from "@/backend";
import { t } from "@/i18n";
import { formatMoment } from "@/text/format";
import { visible } from "@/text/visible";
import { Fact } from "./Fact";
import { Scopes } from "./Scopes";
import styles from "./SignIn.module.css";

export function AccountFacts({ account }: { account: Account }) {
  const { who, provider, scopes, expires } = account;
  const wanted = account.wanted_scopes.filter((scope) => !scopes.includes(scope));
  const end = expires && formatMoment(expires);
  if (!provider) return null;
  return (
    <dl className={styles.facts}>
      {who && <Fact name={t("accounts_who")}>{visible(who)}</Fact>}
      <Fact name={t("accounts_provider")}>
        <code>{visible(provider)}</code>
      </Fact>
      {account.since && (
        <>
          <Fact name={t("sign_in_scopes")}>
            <Scopes scopes={scopes} />
          </Fact>
          {wanted.length > 0 && (
            <Fact name={t("accounts_wanted")}>
              <Scopes scopes={wanted} added={wanted} />
            </Fact>
          )}
          <Fact name={t("accounts_expiry")}>
            {account.renews ? t("accounts_renews") : (end ?? t("accounts_no_expiry"))}
          </Fact>
        </>
      )}
    </dl>
  );
}
