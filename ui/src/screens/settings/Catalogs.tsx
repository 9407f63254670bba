import { Ban, Globe, Library, Plus, Users } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type CatalogStatus, type Task, useLastingTask, useMethod, useTask } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import group from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { TaskError } from "@/secrets/TaskError";
import { formatMoment } from "@/text/format";
import { catalogName } from "@/text/names";
import { say } from "@/text/service";
import { describeStep } from "@/text/steps";
import { visible } from "@/text/visible";
import { AddCatalogDialog } from "./AddCatalogDialog";
import styles from "./Catalogs.module.css";

export function Catalogs() {
  const { t } = useTranslation();
  const catalogs = useMethod("catalog.status", {});
  // Not a row's own, since the row is gone before the reply.
  const removal = useTask();
  const [adding, setAdding] = useState(false);
  return (
    <Section title={t("catalogs.title")} description={t("catalogs.text")}>
      <TaskError task={removal} />
      <Loaded query={catalogs}>
        {(all) => (
          <ul className={group.group}>
            {all.map((catalog) => (
              <CatalogRow key={catalog.name} catalog={catalog} removal={removal} />
            ))}
            <li className={group.item}>
              <small className={group.words}>{t("catalogs.removeNote")}</small>
              <Button icon={Plus} onPress={() => setAdding(true)}>
                {t("catalogs.add")}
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
  const { t } = useTranslation();
  const sync = useLastingTask(`sync ${catalog.name}`);
  const { name, location, key, plugin_count, synced_at, expires, forbidden } = catalog;
  const title = catalogName(name, t);
  const isBuiltIn = location === null;
  const Icon = isBuiltIn ? Library : key ? Users : Globe;
  const isCopied = key !== null || plugin_count > 0 || synced_at !== null;
  const facts = [
    isCopied ? t("catalogs.count", { count: plugin_count }) : t("catalogs.notCopied"),
    synced_at && t("catalogs.synced", { time: formatMoment(synced_at) }),
    expires && t("catalogs.expires", { time: formatMoment(expires) }),
  ];
  const problem = sync.error?.message ?? catalog.problem;
  return (
    <li className={`${group.item} ${styles.row}`}>
      <Icon aria-hidden />
      <div className={group.words}>
        <strong>{title}</strong>
        <small role="status">
          {sync.running ? describeStep(sync.steps.at(-1), t) : facts.filter(Boolean).join(" · ")}
        </small>
        {location && <code>{visible(location)}</code>}
        {key && <code>{visible(key)}</code>}
      </div>
      {forbidden && (
        <Badge tone="danger" icon={Ban}>
          {t("policy.forbidden")}
        </Badge>
      )}
      {!isBuiltIn && !forbidden && (
        <Button
          aria-label={t(sync.running ? "catalogs.stopNamed" : "catalogs.syncNamed", { name: title })}
          onPress={() =>
            sync.running ? sync.cancel() : sync.run("catalog.sync", { names: [name], registry_url: null })
          }
        >
          {t(sync.running ? "outcome.stop" : "catalogs.sync")}
        </Button>
      )}
      {!isBuiltIn && isCopied && (
        <Button
          aria-label={t("keys.remove", { name: title })}
          isDisabled={sync.running !== null}
          onPress={() => removal.run("catalog.remove", { name })}
        >
          {t("common.remove")}
        </Button>
      )}
      {problem && !sync.running && (
        <div className={styles.problem}>
          <Notice
            tone="caution"
            message={say(problem)}
            hint={isCopied ? t("catalogs.problemHint") : undefined}
          />
        </div>
      )}
    </li>
  );
}
