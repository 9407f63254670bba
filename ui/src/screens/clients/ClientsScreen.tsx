import { useMethod } from "@/backend";
import { ClientEntry } from "@/clients/ClientEntry";
import { Page, Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { ClientList } from "./ClientList";
import { HttpEndpoint } from "./HttpEndpoint";
import { Profiles } from "./Profiles";
import { ServedSummary } from "./ServedSummary";

export function ClientsScreen() {
  const served = useMethod("gateway.served", { kind: "all" });
  return (
    <Page title={t("clients_title")}>
      <Stack gap="tight">
        <ClientList />
        <Loaded query={served} rows={1}>
          {(all) => <ServedSummary served={all} />}
        </Loaded>
      </Stack>
      <Profiles />
      <ClientEntry />
      <HttpEndpoint />
    </Page>
  );
}
