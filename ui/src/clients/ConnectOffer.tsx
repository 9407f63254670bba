import { useState } from "react";
import { type AiClient, type ClientEdits, useMethod } from "@/backend";
import { ArmedButton } from "@/components/ArmedButton";
import { Select } from "@/components/Inputs";
import { Section, Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { formatList } from "@/text/format";
import { ClientEntry } from "./ClientEntry";
import styles from "./Clients.module.css";
import { gatewayOf, scopeOf, stateOf } from "./connection";
import { EditsPreview, Remarks } from "./Edits";
import { useClientChange } from "./useClientChange";

/** The step after an install: where the plugin can be used now, or the edit that makes it so. */
export function ConnectOffer() {
  const [made, setMade] = useState<ClientEdits | null>(null);
  return (
    <Loaded query={useMethod("client.list", {})} rows={1}>
      {(clients) => {
        const reached = clients.filter(
          (client) => stateOf(client) === "connected" && gatewayOf(client)?.scope.kind === "all",
        );
        const titles = made ? made.files.map((file) => file.client_title) : reached.map(({ title }) => title);
        if (titles.length > 0) {
          const restarts = reached.flatMap(({ attention }) => attention.map(({ message }) => message));
          return (
            <Stack gap="tight">
              <Notice
                role="status"
                tone="good"
                message={t("clients_offer_reached", { clients: formatList(titles) })}
              />
              <Remarks {...(made ?? { notes: restarts, skipped: [] })} />
            </Stack>
          );
        }
        const [first, ...others] = clients.filter(
          (client) => client.found && !client.problem && !gatewayOf(client),
        );
        return first ? <Offer clients={[first, ...others]} onMade={setMade} /> : <ClientEntry />;
      }}
    </Loaded>
  );
}

interface Props {
  clients: [AiClient, ...AiClient[]];
  onMade: (edits: ClientEdits) => void;
}

function Offer({ clients, onMade }: Props) {
  const [id, setId] = useState("");
  const client = clients.find((candidate) => candidate.id === id) ?? clients[0];
  // Beside entries for single plugins, one for all would list their tools twice.
  const per_plugin = client.entries.length > 0;
  const flow = useClientChange(
    { kind: "add", client: client.id, scope: scopeOf(client.profile), per_plugin, file: null },
    onMade,
  );
  const actions = (
    <div className={styles.actions}>
      {clients.length > 1 && (
        <Select
          aria-label={t("clients_offer_client")}
          options={clients.map(({ id, title }) => ({ value: id, label: title }))}
          value={client.id}
          onChange={setId}
        />
      )}
      <ArmedButton isDisabled={!flow.canApply} isPending={flow.isBusy} onPress={flow.apply}>
        {t("clients_offer_action", { name: client.title })}
      </ArmedButton>
    </div>
  );
  return (
    <Section title={t("clients_offer_title")} description={t("clients_offer_text")} action={actions}>
      <EditsPreview flow={flow} />
    </Section>
  );
}
