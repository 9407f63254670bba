import { Plus, RefreshCw, SearchX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useMethod } from "@/backend";
import { RequestList } from "@/blocked/RequestList";
import { useRequests } from "@/blocked/requests";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Page } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { SearchInput } from "@/components/SearchInput";
import { useNavigation } from "@/navigation";
import { TaskError } from "@/secrets/TaskError";
import { matches } from "@/text/search";
import { CheckOutcome } from "./CheckOutcome";
import { FirstRun } from "./FirstRun";
import { PluginTable } from "./PluginTable";
import { useUpdateCheck } from "./useUpdateCheck";

export function PluginsScreen() {
  const { t } = useTranslation();
  const plugins = useMethod("plugin.list", {});
  const requests = useRequests().filter(({ waiting, never }) => !waiting && !never);
  const [query, setQuery] = useState("");
  const { show } = useNavigation();
  const { task: check, statuses, checkUpdates } = useUpdateCheck();

  const actions = (
    <>
      {!!plugins.data?.length && (
        <>
          <SearchInput label={t("plugins.search")} value={query} onChange={setQuery} />
          <Button icon={RefreshCw} isPending={check.running !== null} onPress={checkUpdates}>
            {t("plugins.check.action")}
          </Button>
        </>
      )}
      <Button variant="primary" icon={Plus} onPress={() => show({ kind: "add" })}>
        {t("add.title")}
      </Button>
    </>
  );
  return (
    <Page title={t("plugins.title")} actions={actions}>
      <RequestList requests={requests} />
      <TaskError task={check} />
      {statuses && <CheckOutcome statuses={statuses} plugins={plugins.data ?? []} />}
      <Loaded query={plugins}>
        {(all) => {
          if (all.length === 0) return <FirstRun />;
          const found = all.filter(({ name, title, description }) =>
            matches(query, [name, title, description]),
          );
          if (found.length > 0) return <PluginTable plugins={found} />;
          return (
            <EmptyState icon={SearchX} title={t("common.noMatch", { query })} text={t("plugins.noMatch")} />
          );
        }}
      </Loaded>
    </Page>
  );
}
