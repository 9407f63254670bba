import { BadgeCheck, SearchX } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useNavigation } from "@/app/navigation";
import { type CatalogEntry, useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Loaded } from "@/components/Loaded";
import { Monogram } from "@/components/Monogram";
import { displayName } from "@/text/names";
import { matches } from "@/text/search";
import { visible } from "@/text/visible";
import styles from "./Catalog.module.css";

export function Catalog({ query = "" }: { query?: string }) {
  const { t } = useTranslation();
  const catalog = useMethod("catalog.list", {});
  return (
    <Loaded query={catalog}>
      {(all) => {
        const found = all.filter(({ name, title, description }) =>
          matches(query, [name, title, description]),
        );
        if (found.length === 0)
          return (
            <EmptyState icon={SearchX} title={t("common.noMatch", { query })} text={t("discover.noMatch")} />
          );
        return (
          <ul className={styles.cards}>
            {found.map((entry) => (
              <CatalogCard key={entry.name} entry={entry} />
            ))}
          </ul>
        );
      }}
    </Loaded>
  );
}

function CatalogCard({ entry }: { entry: CatalogEntry }) {
  const { t } = useTranslation();
  const { go, review } = useNavigation();
  const { name, installed } = entry;
  const action = t(installed ? "discover.open" : "add.review");
  return (
    <li className={styles.card}>
      <div className={styles.heading}>
        <Monogram name={name} />
        <div>
          <h2>{displayName(entry)}</h2>
          <small>
            {entry.version}
            {installed && ` · ${t("discover.installed")}`}
          </small>
        </div>
      </div>
      <p>{visible(entry.description ?? "")}</p>
      <div className={styles.foot}>
        <Badge tone="good" icon={BadgeCheck}>
          {t("discover.builtIn")}
        </Badge>
        <Button
          aria-label={`${action} ${displayName(entry)}`}
          onPress={() =>
            installed ? go({ screen: "plugin", name, tab: "overview" }) : review({ source: name })
          }
        >
          {action}
        </Button>
      </div>
    </li>
  );
}
