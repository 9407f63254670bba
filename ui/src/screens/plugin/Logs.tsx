import { ScrollText } from "lucide-react";
import { memo, useLayoutEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { type LogLine, useLogs } from "@/backend";
import { CopyButton } from "@/components/CopyButton";
import { EmptyState } from "@/components/EmptyState";
import { Loaded } from "@/components/Loaded";
import { visibleLines } from "@/text/visible";
import styles from "./Logs.module.css";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const NEAR_END_PX = 24;

export function Logs({ name }: { name: string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useLogs(name)}>
      {({ lines }) =>
        lines.length > 0 ? (
          <Lines lines={lines} />
        ) : (
          <EmptyState icon={ScrollText} title={t("logs.empty.title")} text={t("logs.empty.text")} />
        )
      }
    </Loaded>
  );
}

/** Follows new lines, unless the reader has scrolled up. */
function Lines({ lines }: { lines: LogLine[] }) {
  const { t } = useTranslation();
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  });
  return (
    <div className={styles.logs}>
      <div className={styles.bar}>
        <small>{t("logs.note")}</small>
        <CopyButton text={lines.map(({ time, text }) => `${time} ${text}`).join("\n")} />
      </div>
      <pre
        ref={box}
        role="log"
        aria-label={t("plugin.tab.logs")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
        }}
      >
        {lines.map((line, position) => (
          <Line key={position} {...line} />
        ))}
      </pre>
    </div>
  );
}

const Line = memo(({ time, origin, text }: LogLine) => {
  const { t } = useTranslation();
  const moment = Date.parse(time);
  return (
    <span className={styles.line}>
      <time dateTime={time} title={time}>
        {Number.isNaN(moment) ? "" : CLOCK.format(moment)}
      </time>
      <span>
        {origin === "plugyard" && <b>{t("app.name")} </b>}
        {visibleLines(text)}
      </span>
    </span>
  );
});
