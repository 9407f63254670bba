import { Circle, CircleCheck, OctagonAlert, TriangleAlert } from "lucide-react";
import type { AiClient } from "@/backend";
import { gatewayOf, scopeOf, stateOf } from "@/clients/connection";
import { DirectServers } from "@/clients/DirectServers";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { Disclosure } from "@/components/Disclosure";
import group from "@/components/Group.module.css";
import { Row } from "@/components/Layout";
import { Monogram } from "@/components/Monogram";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { formatList } from "@/text/format";
import { distinct, say } from "@/text/message";
import { visible } from "@/text/visible";
import type { ClientAction } from "./ClientActionDialog";
import styles from "./Clients.module.css";
import { describeScope } from "./scope";

const LOOKS = {
  connected: { tone: "good", icon: CircleCheck },
  unconnected: { tone: "neutral", icon: Circle },
  drifted: { tone: "caution", icon: TriangleAlert },
  unreadable: { tone: "danger", icon: OctagonAlert },
} as const;

interface Props {
  client: AiClient;
  onAction: (action: ClientAction) => void;
}

export function ClientRow({ client, onAction }: Props) {
  const { review } = useNavigation();
  const { id, title: name, problem, entries, direct, profile, backups } = client;
  const state = stateOf(client);
  const gateway = gatewayOf(client);
  const drifts = distinct(entries.flatMap(({ drift }) => drift ?? []));
  const button = (action: ClientAction) => (
    <Button
      aria-label={t(`clients_${action.kind}_named`, { name, entry: "entry" in action ? action.entry : "" })}
      variant={"entry" in action ? "quiet" : "plain"}
      onPress={() => onAction(action)}
    >
      {t(`clients_${action.kind}_action`)}
    </Button>
  );
  return (
    <li>
      <div className={group.item}>
        <Monogram name={name} />
        <div className={group.words}>
          <strong>{name}</strong>
          <Badge {...LOOKS[state]}>{t(`clients_state_${state}`)}</Badge>
          {entries.length > 0 && (
            <small>
              {(gateway || profile) && `${describeScope(gateway?.scope ?? scopeOf(profile))} · `}
              {t("plugins_tools", { count: client.tool_count })}
            </small>
          )}
          <code>{visible(client.file)}</code>
        </div>
        {entries.length > 0 ? (
          <Row>
            {button({ kind: "change" })}
            {button({ kind: "disconnect" })}
          </Row>
        ) : (
          !problem && button({ kind: "connect" })
        )}
      </div>
      <div className={styles.clientDetails}>
        {problem && <Notice tone="danger" message={problem} hint={t("clients_unreadable_hint")} />}
        {drifts.map((drift, position) => (
          <Notice
            key={position}
            tone="caution"
            message={drift}
            hint={t("clients_drift_hint", {
              entries: formatList(
                entries.filter((entry) => say(entry.drift ?? "") === say(drift)).map(({ name }) => name),
              ),
            })}
            action={position === 0 && button({ kind: "repair" })}
          />
        ))}
        {client.attention.map(({ kind, message }) => (
          <Notice key={kind} tone={kind === "restart" ? "accent" : "caution"} message={message} />
        ))}
        {direct.length > 0 && (
          <div className={styles.line}>
            <DirectServers names={direct} />
            <Button
              aria-label={t("clients_bring_in_named", { name })}
              onPress={() => review({ adoptFrom: [id] })}
            >
              {t("clients_bring_in_action")}
            </Button>
          </div>
        )}
        {[...new Set(backups)].map((entry) => (
          <div key={entry} className={styles.line}>
            <small>
              <code>{visible(entry)}</code> · {t("clients_backup")}
            </small>
            <Row>
              {button({ kind: "restore", entry })}
              {button({ kind: "forget", entry })}
            </Row>
          </div>
        ))}
        {entries.some((entry) => entry !== gateway) && (
          <Disclosure title={t("clients_entries", { count: entries.length })}>
            <ul>
              {entries.map(({ name: entry, scope, adopted }, position) => (
                <li key={position} className={styles.line}>
                  <small>
                    <code>{visible(entry)}</code> · {describeScope(scope)}
                    {adopted && ` · ${t("clients_adopted")}`}
                  </small>
                  {button({ kind: adopted ? "undo" : "remove", entry })}
                </li>
              ))}
            </ul>
          </Disclosure>
        )}
      </div>
    </li>
  );
}
