import { ChevronRight, Files, MessageSquareText, SearchX, Wrench } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import type { Dropped } from "@/backend";
import { EmptyState } from "@/components/EmptyState";
import group from "@/components/Group.module.css";
import { Stack } from "@/components/Layout";
import { SearchInput } from "@/components/SearchInput";
import { VirtualList } from "@/components/VirtualList";
import { t } from "@/i18n";
import { matches } from "@/text/search";
import { visible } from "@/text/visible";
import { DroppedItems } from "./DroppedItems";
import styles from "./Offering.module.css";

const SEARCHABLE_FROM = 12;
const ROW_HEIGHT_PX = 41;
const KINDS = {
  tool: { tab: "tools", icon: Wrench },
  prompt: { tab: "prompts", icon: MessageSquareText },
  resource: { tab: "resources", icon: Files },
} as const;

const keyOf = ({ words: [first] }: { words: (string | null)[] }) => first ?? "";

interface ListProps<T> {
  kind: keyof typeof KINDS;
  items: T[];
  dropped: Dropped[];
  note: string;
  /** What a search looks at. The first of them tells the item from the others. */
  wordsOf: (item: T) => (string | null)[];
  children: (item: T) => ReactNode;
}

/** A plugin's tools, prompts or resources, and below them those that are kept from clients. */
export function ItemList<T>(props: ListProps<T>) {
  const { tab, icon } = KINDS[props.kind];
  return (
    <Stack gap="loose">
      {props.items.length === 0 ? (
        <EmptyState icon={icon} title={t(`${tab}_empty_title`)} text={t(`${tab}_empty_text`)} />
      ) : (
        <SearchableList {...props} />
      )}
      <DroppedItems dropped={props.dropped} kind={props.kind} />
    </Stack>
  );
}

/** A plugin may have thousands of items. */
function SearchableList<T>({ kind, items, note, wordsOf, children }: ListProps<T>) {
  const searchLabel = t(`${KINDS[kind].tab}_search`);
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
        <VirtualList
          items={found}
          keyOf={keyOf}
          rowHeight={ROW_HEIGHT_PX}
          className={`${group.group} ${styles.items}`}
        >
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
