import type { AccountView } from "@/backend";
import { t } from "@/i18n";
import { visible } from "@/text/visible";

export function AccountPermission({ account: { provider, scopes, variable } }: { account: AccountView }) {
  return (
    <div>
      {t(provider ? "permissions_account_at" : "permissions_account_unnamed")}{" "}
      {provider && <code>{visible(provider)}</code>}
      {scopes.length > 0 && (
        <div>
          <small>
            {t("permissions_account_scopes")} <code>{visible(scopes.join(" "))}</code>
          </small>
        </div>
      )}
      {variable && (
        <div>
          <small>
            {t("permissions_account_variable")} <code>{visible(variable)}</code>
          </small>
        </div>
      )}
    </div>
  );
}
