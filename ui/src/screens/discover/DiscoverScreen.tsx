import { SearchX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useMethod } from "@/backend";
import { CatalogCards } from "@/catalog/CatalogCards";
import { EmptyState } from "@/components/EmptyState";
import { Page } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { SearchInput } from "@/components/SearchInput";
import { RegistryOffer } from "./RegistryOffer";

const LIMIT = 60;

export function DiscoverScreen({ initialQuery }: { initialQuery: string }) {
  const { t } = useTranslation();
  const [query, setQuery] = useState(initialQuery);
  const text = query.trim();
  const results = useMethod("catalog.search", { text, limit: LIMIT }, { live: true });
  return (
    <Page
      title={t("discover.title")}
      actions={<SearchInput label={t("discover.search")} value={query} onChange={setQuery} />}
    >
      <RegistryOffer />
      <Loaded query={results}>
        {(found) =>
          found.length === 0 ? (
            <EmptyState
              icon={SearchX}
              title={text ? t("common.noMatch", { query }) : t("discover.empty")}
              text={t("discover.noMatch")}
            />
          ) : (
            <>
              <CatalogCards entries={found} />
              {found.length === LIMIT && <small>{t("discover.limited", { count: LIMIT })}</small>}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
