import { useState } from "react";
import { type ChartBucket, useMethod } from "@/backend";
import { Select } from "@/components/Inputs";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { formatDate, formatDuration } from "@/text/format";
import styles from "./Chart.module.css";
import { totalOf } from "./totals";

const SPANS = {
  hour: { minutes: 60, buckets: 30 },
  day: { minutes: 24 * 60, buckets: 24 },
  week: { minutes: 7 * 24 * 60, buckets: 28 },
};
const SPAN_NAMES = ["hour", "day", "week"] as const;
const TONES = { calls: "accent", errors: "danger", mean_ms: "neutral" } as const;
const START: Intl.DateTimeFormatOptions = {
  weekday: "short",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
};

export function Chart({ plugin }: { plugin: string | null }) {
  const [span, setSpan] = useState<keyof typeof SPANS>("hour");
  const chart = useMethod("activity.chart", { plugin, ...SPANS[span] }, { live: true });
  const picker = (
    <Select
      width={140}
      aria-label={t("activity_chart_span")}
      options={SPAN_NAMES.map((value) => ({ value, label: t(`activity_chart_${value}`) }))}
      value={span}
      onChange={(value) => setSpan(SPAN_NAMES.find((name) => name === value) ?? span)}
    />
  );
  return (
    <Section
      title={plugin ? t("activity_chart_title_of", { plugin }) : t("activity_chart_title")}
      action={picker}
    >
      <div className={styles.frame}>
        <Loaded query={chart} rows={2}>
          {(buckets) => (
            <div className={styles.charts}>
              {(["calls", "errors", "mean_ms"] as const).map((measure) => (
                <Bars key={measure} measure={measure} buckets={buckets} />
              ))}
            </div>
          )}
        </Loaded>
      </div>
    </Section>
  );
}

function Bars({ measure, buckets }: { measure: keyof typeof TONES; buckets: ChartBucket[] }) {
  const spell = (value: number | null) => {
    if (value === null) return "–";
    return measure === "mean_ms" ? formatDuration(value) : t("common_number", { count: value });
  };
  const peak = Math.max(0, ...buckets.map((bucket) => bucket[measure] ?? 0));
  return (
    <figure className={styles.chart} data-tone={TONES[measure]}>
      <figcaption>
        <small>{t(`activity_chart_${measure}`)}</small> <strong>{spell(totalOf(buckets)[measure])}</strong>
        {peak > 0 && <small> {t("activity_chart_peak", { value: spell(peak) })}</small>}
      </figcaption>
      <div aria-hidden className={styles.bars}>
        {buckets.map(({ start, [measure]: value }) => (
          <span key={start} title={`${formatDate(new Date(start), START)} · ${spell(value)}`}>
            {value ? <span style={{ height: `${(value / peak) * 100}%` }} /> : null}
          </span>
        ))}
      </div>
    </figure>
  );
}
