import { ChevronRight, SearchX } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import { EmptyState } from "@/components/EmptyState";
import { Stack } from "@/components/Layout";
import { SearchInput } from "@/components/SearchInput";
import { VirtualList } from "@/components/VirtualList";
import { t } from "@/i18n";
import { matches } from "@/text/search";
import { visible } from "@/text/visible";
import styles from "./Offering.module.css";

const SEARCHABLE_FROM = 12;
const ROW_HEIGHT_PX = 41;

const keyOf = ({ words: [first] }: { words: (string | null)[] }) => first ?? "";

interface ListProps<T> {
  items: T[];
  note: string;
  searchLabel: string;
  /** What a search looks at. The first of them tells the item from the others. */
  wordsOf: (item: T) => (string | null)[];
  children: (item: T) => ReactNode;
}

/** A plugin's tools, prompts or resources. There may be thousands. */
export function ItemList<T>({ items, note, searchLabel, wordsOf, children }: ListProps<T>) {
  const [query, setQuery] = useState("");
  const isSearchable = items.length >= SEARCHABLE_FROM;
  const all = useMemo(() => items.map((item) => ({ item, words: wordsOf(item) })), [items, wordsOf]);
  const found = isSearchable && query ? all.filter(({ words }) => matches(query, words)) : all;
  return (
    <Stack gap="tight">
      <div className={styles.bar}>
        <small>{note}</small>
        {isSearchable && <SearchInput label={searchLabel} value={query} onChange={setQuery} />}
      </div>
      {found.length === 0 ? (
        <EmptyState icon={SearchX} title={t("common_no_match", { query })} text={t("offering_no_match")} />
      ) : (
        <VirtualList items={found} keyOf={keyOf} rowHeight={ROW_HEIGHT_PX} className={styles.items}>
          {({ item }) => children(item)}
        </VirtualList>
      )}
    </Stack>
  );
}

interface ItemProps {
  name: string;
  description: string;
  /** Badges and figures at the end of its heading. */
  marks?: ReactNode;
  control?: ReactNode;
  isOff?: boolean;
  /** Shown even while it is closed. */
  error?: ReactNode;
  children: ReactNode;
}

export function Item({ name, description, marks, control, isOff, error, children }: ItemProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <div className={styles.row} data-off={isOff || undefined}>
        <AriaButton className={styles.heading} aria-expanded={open} onPress={() => setOpen(!open)}>
          <ChevronRight aria-hidden />
          <code>{visible(name)}</code>
          <small className={styles.summary}>
            {!open && visible(description.trim().split(/\r?\n/, 1).join())}
          </small>
          {marks}
        </AriaButton>
        {control}
      </div>
      {error && <div className={styles.body}>{error}</div>}
      {open && <div className={styles.body}>{children}</div>}
    </>
  );
}
