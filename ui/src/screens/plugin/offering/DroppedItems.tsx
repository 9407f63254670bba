import { Info, TriangleAlert } from "lucide-react";
import type { Dropped } from "@/backend";
import styles from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Sentence } from "@/components/Sentence";
import { t } from "@/i18n";
import { visible } from "@/text/visible";

interface Props {
  dropped: Dropped[];
  kind: "tool" | "prompt" | "resource";
}

/** What is kept from clients and why. `kind` also takes in its templates. */
export function DroppedItems({ dropped, kind }: Props) {
  const shown = dropped.filter((item) => item.kind.startsWith(kind));
  if (shown.length === 0) return null;
  return (
    <Section title={t("offering_dropped_title")} description={t("offering_dropped_text")}>
      <ul className={styles.group}>
        {shown.map(({ name, reason, malformed }, position) => (
          <li key={position} className={styles.item} data-tone={malformed ? "caution" : "neutral"}>
            {malformed ? <TriangleAlert aria-hidden /> : <Info aria-hidden />}
            <div className={styles.text}>
              <code>{visible(name) || t("offering_dropped_unnamed")}</code>
              <small>
                <Sentence message={reason} />
              </small>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
