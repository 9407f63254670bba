import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDownToLine, ScrollText, SearchX } from "lucide-react";
import {
  memo,
  useCallback,
  useDeferredValue,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { type Log, type LogLine, useLogs } from "@/backend";
import { Button } from "@/components/Button";
import { CopyButton } from "@/components/CopyButton";
import { EmptyState } from "@/components/EmptyState";
import { Loaded } from "@/components/Loaded";
import { SearchInput } from "@/components/SearchInput";
import { Spinner } from "@/components/Spinner";
import { t } from "@/i18n";
import { useLanguage } from "@/i18n/LanguageProvider";
import { formatClock } from "@/text/format";
import { say } from "@/text/message";
import { visibleLines } from "@/text/visible";
import styles from "./Logs.module.css";
import { matchingLines } from "./logFilter";

const LINE_HEIGHT_PX = 20;
const PADDING_PX = 8;
const NEAR_END_PX = 24;
/** The earlier lines are fetched when the reader comes this close to the first. */
const NEAR_START_LINES = 200;
const PAGE_FACTOR = 4;

export function Logs({ name }: { name: string }) {
  const { query, reachBack } = useLogs(name);
  return (
    <Loaded query={query}>
      {(log) =>
        log.lines.length > 0 ? (
          <FilteredLog log={log} reachBack={reachBack} />
        ) : (
          <EmptyState icon={ScrollText} title={t("logs_empty_title")} text={t("logs_empty_text")} />
        )
      }
    </Loaded>
  );
}

interface Props {
  log: Log;
  reachBack: (lines: number) => void;
}

function FilteredLog({ log, reachBack }: Props) {
  const { lines, hasEarlier } = log;
  const language = useLanguage();
  const [typed, setTyped] = useState("");
  const query = useDeferredValue(typed.trim());
  const shown = useMemo(() => matchingLines(lines, query), [lines, query, language]);
  const isSearchingBack = query !== "" && hasEarlier;
  useEffect(() => {
    if (isSearchingBack) reachBack(Number.POSITIVE_INFINITY);
  }, [isSearchingBack, reachBack]);

  const count = query
    ? t("log_view_matching", { found: shown.length, count: lines.length })
    : t(hasEarlier ? "log_view_last" : "log_view_lines", { count: lines.length });
  return (
    <div className={styles.logs}>
      <div className={styles.bar}>
        {isSearchingBack && <Spinner />}
        <small>
          {count} · {t("logs_note")}
        </small>
        <SearchInput label={t("log_view_filter")} value={typed} onChange={setTyped} />
        <CopyButton
          text={() => shown.map((at) => `${lines[at]?.time} ${say(lines[at]?.text ?? "")}`).join("\n")}
        />
      </div>
      {shown.length > 0 ? (
        <Lines log={log} shown={shown} query={query} reachBack={reachBack} />
      ) : (
        !hasEarlier && (
          <EmptyState icon={SearchX} title={t("common_no_match", { query })} text={t("log_view_no_match")} />
        )
      )}
    </div>
  );
}

/** Follows new lines, unless the reader has scrolled up. `shown` holds positions in the log. */
function Lines({ log, shown, query, reachBack }: Props & { shown: number[]; query: string }) {
  const { lines, first, limit, hasEarlier } = log;
  const box = useRef<HTMLPreElement>(null);
  const virtualizer = useVirtualizer({
    count: shown.length,
    getScrollElement: () => box.current,
    estimateSize: () => LINE_HEIGHT_PX,
    getItemKey: useCallback((index: number) => first + (shown[index] ?? 0), [first, shown]),
    initialOffset: shown.length * LINE_HEIGHT_PX,
    paddingStart: PADDING_PX,
    paddingEnd: PADDING_PX,
    overscan: 10,
    anchorTo: "end",
    followOnAppend: true,
    scrollEndThreshold: NEAR_END_PX,
  });
  // Each filter starts at its newest match.
  useLayoutEffect(() => virtualizer.scrollToEnd(), [virtualizer, query]);

  const rows = virtualizer.getVirtualItems();
  const wantsEarlier = hasEarlier && (rows[0]?.index ?? Number.POSITIVE_INFINITY) < NEAR_START_LINES;
  useEffect(() => {
    if (wantsEarlier) reachBack(limit * PAGE_FACTOR);
  }, [wantsEarlier, limit, reachBack]);

  return (
    <>
      <pre
        ref={box}
        role="log"
        // Lines also appear by scrolling, and those are no news.
        aria-live="off"
        aria-label={t("plugin_tab_logs")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
      >
        <span className={styles.whole} style={{ height: virtualizer.getTotalSize() }}>
          {rows.map(({ key, index, start }) => (
            <span
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              className={styles.line}
              style={{ top: start }}
            >
              <Line {...(lines[shown[index] ?? 0] as LogLine)} />
            </span>
          ))}
        </span>
      </pre>
      {(rows.at(-1)?.index ?? shown.length) < shown.length - 1 && (
        <div className={styles.jump}>
          <Button
            icon={ArrowDownToLine}
            onPress={() => {
              box.current?.focus();
              virtualizer.scrollToEnd();
            }}
          >
            {t("log_view_newest")}
          </Button>
        </div>
      )}
    </>
  );
}

const Line = memo(({ time, origin, text }: LogLine) => {
  useLanguage();
  const moment = Date.parse(time);
  return (
    <>
      <time dateTime={time} title={time}>
        {Number.isNaN(moment) ? "" : formatClock(new Date(moment))}
      </time>
      <span>
        {origin === "plugyard" && <b>{t("app_name")} </b>}
        {visibleLines(say(text))}
      </span>
    </>
  );
});
