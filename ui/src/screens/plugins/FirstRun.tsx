import { Import, Plug } from "lucide-react";
import { type AiClient, useMethod } from "@/backend";
import { DirectServers } from "@/clients/DirectServers";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import group from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Monogram } from "@/components/Monogram";
import { t } from "@/i18n";
import { useNavigation } from "@/navigation";
import { formatList, joinSentences } from "@/text/format";
import { Starters } from "./Starters";

/** What to start with while no plugin is installed: the servers that clients already run, or the catalog. */
export function FirstRun() {
  const clients = useMethod("client.list", {});
  if (clients.isPending) return null;
  const found = clients.data?.filter((client) => client.found) ?? [];

  if (found.some(({ direct }) => direct.length > 0)) {
    return (
      <>
        <FoundServers clients={found} />
        <Section title={t("plugins_found_starters")}>
          <Starters />
        </Section>
      </>
    );
  }
  const text: string[] = [t("plugins_empty_text")];
  if (found.length > 0)
    text.push(t("plugins_found_clients", { clients: formatList(found.map(({ title }) => title)) }));
  return (
    <>
      <EmptyState icon={Plug} title={t("plugins_empty_title")} text={joinSentences(text)} />
      <Starters />
    </>
  );
}

function FoundServers({ clients }: { clients: AiClient[] }) {
  const { review } = useNavigation();
  return (
    <Section title={t("plugins_found_title")} description={t("plugins_found_text")}>
      <ul className={group.group}>
        {clients.map(({ id, title, direct, problem }) => (
          <li key={id} className={group.item}>
            <Monogram name={title} />
            <div className={group.text}>
              <strong>{title}</strong>
              {direct.length > 0 ? (
                <DirectServers names={direct} />
              ) : (
                <small>{t(problem ? "clients_state_unreadable" : "plugins_found_none")}</small>
              )}
            </div>
          </li>
        ))}
        <li className={group.item}>
          <small className={group.words}>{t("plugins_found_note")}</small>
          <Button variant="primary" icon={Import} onPress={() => review({ adoptFrom: [] })}>
            {t("plugins_found_action")}
          </Button>
        </li>
      </ul>
    </Section>
  );
}
