import { FileText } from "lucide-react";
import type { ClientEdits, EntryEdit, FileEdit } from "@/backend";
import { Badge } from "@/components/Badge";
import { CodeBlock } from "@/components/CodeBlock";
import group from "@/components/Group.module.css";
import { Loaded } from "@/components/Loaded";
import { Notice } from "@/components/Notice";
import { reveal } from "@/components/reveal";
import { SkippedList } from "@/components/SkippedList";
import { t } from "@/i18n";
import { obstacleInError } from "@/secrets/obstacle";
import { TaskError } from "@/secrets/TaskError";
import { formatList } from "@/text/format";
import { distinct } from "@/text/message";
import { visible } from "@/text/visible";
import styles from "./Clients.module.css";
import { SavedDataList } from "./SavedDataList";
import type { ClientChangeFlow } from "./useClientChange";

/** What a change would write, file by file, and why its last try failed. */
export function EditsPreview({ flow: { preview, error, apply } }: { flow: ClientChangeFlow }) {
  if (preview.error && obstacleInError(preview.error))
    return <TaskError task={{ error: preview.error, retry: preview.refetch }} />;
  return (
    <>
      {error && (
        <div ref={reveal}>
          {error.code === "client-changed" ? (
            <Notice role="alert" tone="caution" message={t("edits_changed")} hint={t("edits_changed_hint")} />
          ) : (
            <TaskError task={{ error, retry: apply }} />
          )}
        </div>
      )}
      <Loaded query={preview} rows={4}>
        {(edits) => (
          <>
            {edits.writes_secrets && (
              <Notice tone="caution" message={t("edits_secrets")} hint={t("edits_secrets_hint")} />
            )}
            {edits.files.length === 0 && edits.forgets.length === 0 && (
              <Notice tone="neutral" message={t("edits_none")} />
            )}
            {edits.forgets.length > 0 && (
              <Notice
                tone="neutral"
                message={t("edits_forgets", { entries: visible(formatList(edits.forgets)) })}
              />
            )}
            {edits.files.map((edit) => (
              <EditedFile key={edit.file} edit={edit} />
            ))}
            <Remarks {...edits} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function Remarks({
  notes,
  skipped,
  data = [],
}: Pick<ClientEdits, "notes" | "skipped"> & Partial<ClientEdits>) {
  return (
    <>
      {distinct(notes).map((note, position) => (
        <Notice key={position} tone="neutral" message={note} />
      ))}
      <SavedDataList data={data} />
      <SkippedList skipped={skipped} />
    </>
  );
}

export function EditedFile({ edit }: { edit: FileEdit }) {
  return (
    <div className={group.group}>
      <div className={group.item}>
        <FileText aria-hidden />
        <div className={group.words}>
          <strong>{edit.client_title}</strong>
          {edit.is_new && <Badge>{t("edits_new_file")}</Badge>}
          <code>{visible(edit.file)}</code>
        </div>
      </div>
      {edit.entries.map((entry, position) => (
        <EditedEntry key={position} entry={entry} />
      ))}
    </div>
  );
}

function EditedEntry({ entry: { name, before, after } }: { entry: EntryEdit }) {
  const sides = [
    { text: before, tone: "danger", label: after === null ? "removed" : "before" },
    { text: after, tone: "good", label: before === null ? "added" : "after" },
  ] as const;
  return (
    <div className={`${group.details} ${styles.sides}`}>
      {sides.map(
        ({ text, tone, label }) =>
          text !== null && (
            <figure key={label} data-tone={tone}>
              <figcaption>
                <Badge tone={tone}>{t(`edits_${label}`)}</Badge> <code>{visible(name)}</code>
              </figcaption>
              <CodeBlock text={text.trimEnd()} />
            </figure>
          ),
      )}
    </div>
  );
}
