import { useTranslation } from "react-i18next";
import type { AccountView } from "@/backend";
import { visible } from "@/text/visible";

export function AccountRight({ account: { provider, scopes, variable } }: { account: AccountView }) {
  const { t } = useTranslation();
  return (
    <div>
      {t(provider ? "rights.account.at" : "rights.account.unnamed")}{" "}
      {provider && <code>{visible(provider)}</code>}
      {scopes.length > 0 && (
        <div>
          <small>
            {t("rights.account.scopes")} <code>{visible(scopes.join(" "))}</code>
          </small>
        </div>
      )}
      {variable && (
        <div>
          <small>
            {t("rights.account.variable")} <code>{visible(variable)}</code>
          </small>
        </div>
      )}
    </div>
  );
}
