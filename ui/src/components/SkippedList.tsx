import { CircleMinus, TriangleAlert } from "lucide-react";
import type { Skipped } from "@/backend";
import { t } from "@/i18n";
import { joinSentences, splitMessage } from "@/text/message";
import { advise, say } from "@/text/service";
import { visible } from "@/text/visible";
import { CodeBlock } from "./CodeBlock";
import group from "./Group.module.css";
import { Section } from "./Layout";
import { Sentence } from "./Sentence";

/** What is not taken, and why. One with a code failed; the others were never meant to be taken. */
export function SkippedList({ skipped }: { skipped: Skipped[] }) {
  if (skipped.length === 0) return null;
  return (
    <Section title={t("skipped_title")}>
      <ul className={group.group}>
        {skipped.map(({ name, reason, code, hint }, position) => {
          const { headline, output } = splitMessage(say(reason));
          const advice = hint && advise(hint, code ? t(`next_step_${code}`) : "");
          return (
            <li key={position} className={group.item} data-tone={code ? "caution" : "neutral"}>
              {code ? <TriangleAlert aria-hidden /> : <CircleMinus aria-hidden />}
              <div className={group.text}>
                <strong>{visible(name)}</strong>
                <small>
                  <Sentence text={joinSentences([headline, advice ?? ""])} />
                </small>
                {output && <CodeBlock text={output} />}
              </div>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
