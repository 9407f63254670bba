import type { Activity } from "@/backend";
import { CodeBlock } from "@/components/CodeBlock";
import { CopyButton } from "@/components/CopyButton";
import { Dialog } from "@/components/Dialog";
import { type Fact, Facts } from "@/components/Facts";
import { Section } from "@/components/Layout";
import { Details, Headline } from "@/components/Sentence";
import { t } from "@/i18n";
import { formatDate, formatDuration, formatSize } from "@/text/format";
import { detailsOf, say } from "@/text/message";
import { OutcomeBadge } from "./OutcomeBadge";

const MOMENT: Intl.DateTimeFormatOptions = {
  dateStyle: "medium",
  timeStyle: "medium",
  hourCycle: "h23",
};

export function EntryDialog({ entry, onClose }: { entry: Activity; onClose: () => void }) {
  const { kind, subject, duration_ms, bytes } = entry;
  const facts: [string, Fact[1] | null][] = [
    [t("common_name"), kind === "call" ? say(subject) : null],
    [t("activity_entry_method"), entry.method],
    [t("activity_column_plugin"), entry.plugin],
    [t("activity_column_client"), entry.client],
    [t("activity_column_time"), { words: formatDate(new Date(entry.time), MOMENT) }],
    [t("activity_column_duration"), duration_ms === null ? null : { words: formatDuration(duration_ms) }],
    [t("activity_entry_size"), bytes === null ? null : { words: formatSize(bytes) }],
  ];
  const recorded = entry.arguments !== null && JSON.stringify(entry.arguments, null, 2);
  return (
    <Dialog
      title={t(`activity_entry_${kind}`)}
      aside={kind === "call" && entry.outcome !== "ok" && <OutcomeBadge entry={entry} />}
      onClose={onClose}
    >
      {kind !== "call" && (
        <p>
          <Headline message={subject} />
        </p>
      )}
      <Details lines={detailsOf(subject)} />
      <Facts facts={facts.filter((fact): fact is Fact => fact[1] !== null)} />
      {recorded ? (
        <Section title={t("activity_entry_arguments")} action={<CopyButton text={recorded} />}>
          <CodeBlock text={recorded} />
        </Section>
      ) : (
        kind === "call" && <small>{t("activity_entry_no_arguments")}</small>
      )}
    </Dialog>
  );
}
