import { Ban, Globe, Library, Plus, Users } from "lucide-react";
import { useState } from "react";
import { type CatalogStatus, type Task, useLastingTask, useMethod, useTask } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import group from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";
import { formatMoment } from "@/text/format";
import { catalogName } from "@/text/names";
import { describeStep } from "@/text/steps";
import { visible } from "@/text/visible";
import { AddCatalogDialog } from "./AddCatalogDialog";
import styles from "./Catalogs.module.css";

export function Catalogs() {
  const catalogs = useMethod("catalog.status", {});
  // The list owns this task, since the row is gone before the reply.
  const removal = useTask();
  const [adding, setAdding] = useState(false);
  return (
    <Section title={t("catalogs_title")} description={t("catalogs_text")}>
      <TaskError task={removal} />
      <Loaded query={catalogs}>
        {(all) => (
          <ul className={group.group}>
            {all.map((catalog) => (
              <CatalogRow key={catalog.name} catalog={catalog} removal={removal} />
            ))}
            <li className={group.item}>
              <small className={group.words}>{t("catalogs_remove_note")}</small>
              <Button icon={Plus} onPress={() => setAdding(true)}>
                {t("catalogs_add")}
              </Button>
            </li>
          </ul>
        )}
      </Loaded>
      {adding && <AddCatalogDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function CatalogRow({ catalog, removal }: { catalog: CatalogStatus; removal: Task }) {
  const sync = useLastingTask(`sync ${catalog.name}`);
  const { name, location, key, plugin_count, synced_at, expires, forbidden } = catalog;
  const title = catalogName(name);
  const isBuiltIn = location === null;
  const Icon = isBuiltIn ? Library : key ? Users : Globe;
  const isCopied = key !== null || plugin_count > 0 || synced_at !== null;
  const facts = [
    isCopied ? t("catalogs_count", { count: plugin_count }) : t("catalogs_not_copied"),
    synced_at && t("catalogs_synced", { time: formatMoment(synced_at) }),
    expires && t("catalogs_expires", { time: formatMoment(expires) }),
  ];
  const problem = sync.error?.message ?? catalog.problem;
  return (
    <li className={`${group.item} ${styles.row}`}>
      <Icon aria-hidden />
      <div className={group.words}>
        <strong>{title}</strong>
        <small role="status">
          {sync.running ? describeStep(sync.steps.at(-1)) : facts.filter(Boolean).join(" · ")}
        </small>
        {location && <code>{visible(location)}</code>}
        {key && <code>{visible(key)}</code>}
      </div>
      {forbidden && (
        <Badge tone="danger" icon={Ban}>
          {t("policy_forbidden")}
        </Badge>
      )}
      {!isBuiltIn && !forbidden && (
        <Button
          aria-label={t(sync.running ? "catalogs_stop_named" : "catalogs_sync_named", { name: title })}
          onPress={() =>
            sync.running ? sync.cancel() : sync.run("catalog.sync", { names: [name], registry_url: null })
          }
        >
          {t(sync.running ? "outcome_stop" : "catalogs_sync")}
        </Button>
      )}
      {!isBuiltIn && isCopied && (
        <Button
          aria-label={t("keys_remove", { name: title })}
          isDisabled={sync.running !== null}
          onPress={() => removal.run("catalog.remove", { name })}
        >
          {t("common_remove")}
        </Button>
      )}
      {problem && !sync.running && (
        <div className={styles.problem}>
          <Notice tone="caution" message={problem} hint={isCopied ? t("catalogs_problem_hint") : undefined} />
        </div>
      )}
    </li>
  );
}
