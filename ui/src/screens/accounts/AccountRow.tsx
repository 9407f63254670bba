import { Circle, CircleCheck, type LucideIcon, TriangleAlert } from "lucide-react";
import type { Account, AccountState } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Row } from "@/components/Layout";
import { Monogram } from "@/components/Monogram";
import { Sentence } from "@/components/Sentence";
import type { Tone } from "@/components/tone";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { AccountFacts } from "@/sign-in/AccountFacts";
import styles from "./Accounts.module.css";

const LOOKS: Record<AccountState, { tone: Tone; icon: LucideIcon }> = {
  "signed-in": { tone: "good", icon: CircleCheck },
  "signed-out": { tone: "neutral", icon: Circle },
  expired: { tone: "caution", icon: TriangleAlert },
  "needs-more": { tone: "caution", icon: TriangleAlert },
};

export function AccountRow({ account, onDisconnect }: { account: Account; onDisconnect: () => void }) {
  const { signIn } = useNavigation();
  const { plugin: name, state, reason } = account;
  const isOut = state === "signed-out";
  const action = isOut ? "connect" : "reconnect";
  return (
    <li className={styles.account}>
      <Monogram name={name} />
      <Row>
        <h2>{name}</h2>
        <Badge {...LOOKS[state]}>{t(`accounts_state_${state}`)}</Badge>
      </Row>
      <Row>
        <Button
          variant={state === "signed-in" ? "plain" : "primary"}
          aria-label={t(`accounts_named_${action}`, { name })}
          onPress={() => signIn(name)}
        >
          {t(`accounts_${action}`)}
        </Button>
        {!isOut && (
          <Button aria-label={t("accounts_named_disconnect", { name })} onPress={onDisconnect}>
            {t("accounts_disconnect")}
          </Button>
        )}
      </Row>
      <div className={styles.details}>
        {reason && (
          <small>
            <Sentence message={reason} />
          </small>
        )}
        <AccountFacts account={account} />
      </div>
    </li>
  );
}
