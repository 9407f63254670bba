import { CircleMinus, TriangleAlert } from "lucide-react";
import type { Skipped } from "@/backend";
import { t } from "@/i18n";
import { detailsOf } from "@/text/message";
import { visible } from "@/text/visible";
import group from "./Group.module.css";
import { Section } from "./Layout";
import { NextStep } from "./NextStep";
import { Details, Headline, Sentence } from "./Sentence";

/** What is not taken, and why. One with a code failed; the others were never meant to be taken. */
export function SkippedList({ skipped }: { skipped: Skipped[] }) {
  if (skipped.length === 0) return null;
  return (
    <Section title={t("skipped_title")}>
      <ul className={group.group}>
        {skipped.map(({ name, reason, code, hint }, position) => (
          <li key={position} className={group.item} data-tone={code ? "caution" : "neutral"}>
            {code ? <TriangleAlert aria-hidden /> : <CircleMinus aria-hidden />}
            <div className={group.text}>
              <strong>{visible(name)}</strong>
              <small>
                <Headline message={reason} />
              </small>
              {hint && (
                <small>
                  <Sentence message={hint} />
                </small>
              )}
              <Details lines={detailsOf(reason)} />
            </div>
            {hint && <NextStep step={hint} />}
          </li>
        ))}
      </ul>
    </Section>
  );
}
