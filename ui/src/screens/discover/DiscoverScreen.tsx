import { SearchX } from "lucide-react";
import { useState } from "react";
import { useMethod } from "@/backend";
import { CatalogCards } from "@/catalog/CatalogCards";
import { EmptyState } from "@/components/EmptyState";
import { Page } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { SearchInput } from "@/components/SearchInput";
import { t } from "@/i18n";
import { RegistryOffer } from "./RegistryOffer";

const LIMIT = 60;

export function DiscoverScreen({ initialQuery }: { initialQuery: string }) {
  const [query, setQuery] = useState(initialQuery);
  const text = query.trim();
  const results = useMethod("catalog.search", { text, limit: LIMIT }, { live: true });
  return (
    <Page
      title={t("discover_title")}
      actions={<SearchInput label={t("discover_search")} value={query} onChange={setQuery} />}
    >
      <RegistryOffer />
      <Loaded query={results}>
        {(found) =>
          found.length === 0 ? (
            <EmptyState
              icon={SearchX}
              title={text ? t("common_no_match", { query }) : t("discover_empty")}
              text={t("discover_no_match")}
            />
          ) : (
            <>
              <CatalogCards entries={found} />
              {found.length === LIMIT && <small>{t("discover_limited", { count: LIMIT })}</small>}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
