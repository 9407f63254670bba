import { ChevronRight, SearchX } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { SearchInput } from "@/components/Inputs";
import { Row, Stack } from "@/components/Layout";
import { splitMessage } from "@/text/message";
import { matches } from "@/text/search";
import { visible } from "@/text/visible";
import styles from "./Offering.module.css";

const SEARCHABLE_FROM = 12;
const SHOWN_AT_FIRST = 100;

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
  const { t } = useTranslation();
  const [query, setQuery] = useState("");
  const [whole, setWhole] = useState(false);
  const isSearchable = items.length >= SEARCHABLE_FROM;
  const found = items.filter((item) => !isSearchable || matches(query, wordsOf(item)));
  const shown = whole ? found : found.slice(0, SHOWN_AT_FIRST);
  return (
    <Stack gap="tight">
      <div className={styles.bar}>
        <small>{note}</small>
        {isSearchable && <SearchInput label={searchLabel} value={query} onChange={setQuery} />}
      </div>
      {found.length === 0 ? (
        <EmptyState icon={SearchX} title={t("common.noMatch", { query })} text={t("offering.noMatch")} />
      ) : (
        <ul className={styles.items}>
          {shown.map((item) => (
            <Fragment key={wordsOf(item)[0]}>{children(item)}</Fragment>
          ))}
        </ul>
      )}
      {shown.length < found.length && (
        <Row>
          <Button onPress={() => setWhole(true)}>{t("common.showAll", { count: found.length })}</Button>
        </Row>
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
    <li>
      <div className={styles.row} data-off={isOff || undefined}>
        <AriaButton className={styles.heading} aria-expanded={open} onPress={() => setOpen(!open)}>
          <ChevronRight aria-hidden />
          <code>{visible(name)}</code>
          <small className={styles.summary}>
            {!open && visible(splitMessage(description.trim()).headline)}
          </small>
          {marks}
        </AriaButton>
        {control}
      </div>
      {error && <div className={styles.body}>{error}</div>}
      {open && <div className={styles.body}>{children}</div>}
    </li>
  );
}
