import { useState } from "react";
import { useTranslation } from "react-i18next";
import { SearchInput } from "@/components/Inputs";
import { Page } from "@/components/Layout";
import { Catalog } from "./Catalog";

export function DiscoverScreen() {
  const { t } = useTranslation();
  const [query, setQuery] = useState("");
  return (
    <Page
      title={t("discover.title")}
      actions={<SearchInput label={t("discover.search")} value={query} onChange={setQuery} />}
    >
      <Catalog query={query} />
    </Page>
  );
}
