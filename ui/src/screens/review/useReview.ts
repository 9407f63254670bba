import { useCallback, useEffect, useState } from "react";
import type { Source } from "@/app/navigation";
import { type PluginSummary, type Review, useMethod, useTask } from "@/backend";
import { type Draft, toChanges } from "@/settings-form/draft";

/** The course of one review, from opening its source to the install. What was typed outlives every step. */
export function useReview({ source, link = false }: Source) {
  const task = useTask();
  const { run } = task;
  const [opened, setOpened] = useState<Review | null>(null);
  const [allowScripts, setAllowScripts] = useState(false);
  const [draft, setDraft] = useState<Draft>(new Map());
  const [autoStart, setAutoStart] = useState<boolean | null>(null);
  const [acknowledged, setAcknowledged] = useState<string | null>(null);
  const [installed, setInstalled] = useState<PluginSummary[] | null>(null);

  const open = useCallback(
    (scripts: boolean) => {
      const request = { source, link, name: null, only: [], offline: false, values: {}, expect_digest: null };
      run("review.open", { ...request, allow_scripts: scripts }, (review) => {
        setAllowScripts(scripts);
        setOpened(review);
      });
    },
    [run, source, link],
  );
  useEffect(() => open(false), [open]);

  // A source that was read again may have dropped a setting that was typed for it.
  const keys = opened?.plugins.flatMap((plugin) =>
    plugin.config.map(({ name }) => settingPrefix(opened, plugin.name) + name),
  );
  const settings = toChanges(new Map([...draft].filter(([key]) => keys?.includes(key))));
  const { values } = settings;
  const digest = opened?.digest ?? "";
  const previewing = opened !== null && installed === null && Object.keys(values).length > 0;
  const preview = useMethod("review.preview", { digest, values }, { enabled: previewing, live: true });

  // Auto-start is left as it was for a plugin that is being replaced, so the box must show that.
  const existing = useMethod("plugin.list", {}).data;
  const wasAutoStart = existing?.some(
    (old) => old.auto_start && opened?.plugins.some(({ name }) => name === old.name),
  );

  return {
    task,
    opened,
    shown: previewing && preview.data?.digest === digest ? preview.data : opened,
    /** False while the screen lags behind what was typed: nothing may be approved then. */
    isCurrent: !previewing || (preview.isSuccess && !preview.isPlaceholderData),
    previewError: previewing ? preview.error : null,
    installed,
    draft,
    setDraft,
    autoStart: autoStart ?? wasAutoStart ?? false,
    setAutoStart,
    /** The words that were ticked: a tick does not carry over to another risk. */
    acknowledged,
    setAcknowledged,
    allowScripts,
    setAllowScripts: open,
    reopen: () => {
      open(allowScripts);
      if (preview.error) void preview.refetch();
    },
    trust: (key: string) => run("trust.add", { key, label: null }, () => open(allowScripts)),
    build: () => run("review.build", { digest, values }, setOpened),
    install: () => run("plugin.install", { digest, settings, auto_start: autoStart }, setInstalled),
  };
}

export type ReviewFlow = ReturnType<typeof useReview>;

/** With several plugins in a source, a setting is `PLUGIN.NAME`. */
export function settingPrefix(review: Review, plugin: string): string {
  return review.plugins.length > 1 ? `${plugin}.` : "";
}
