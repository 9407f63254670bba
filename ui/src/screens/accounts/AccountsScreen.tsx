import { CircleUserRound } from "lucide-react";
import { useState } from "react";
import { type Account, useMethod } from "@/backend";
import { EmptyState } from "@/components/EmptyState";
import group from "@/components/Group.module.css";
import { Page, Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { AccountRow } from "./AccountRow";
import { DisconnectDialog } from "./DisconnectDialog";

export function AccountsScreen() {
  const accounts = useMethod("account.list", {});
  const [leaving, setLeaving] = useState<Account | null>(null);
  return (
    <Page title={t("accounts_title")}>
      <Loaded query={accounts}>
        {(all) =>
          all.length === 0 ? (
            <EmptyState
              icon={CircleUserRound}
              title={t("accounts_empty_title")}
              text={t("accounts_empty_text")}
            />
          ) : (
            <Stack gap="tight">
              <ul className={group.group} aria-label={t("accounts_title")}>
                {all.map((account) => (
                  <AccountRow
                    key={account.plugin}
                    account={account}
                    onDisconnect={() => setLeaving(account)}
                  />
                ))}
              </ul>
              <small>{t("accounts_note")}</small>
            </Stack>
          )
        }
      </Loaded>
      {leaving && <DisconnectDialog account={leaving} onClose={() => setLeaving(null)} />}
    </Page>
  );
}
