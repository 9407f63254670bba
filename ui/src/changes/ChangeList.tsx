import { ArrowRight, Minus, OctagonAlert, TriangleAlert } from "lucide-react";
import type { Change } from "@/backend";
import { Badge } from "@/components/Badge";
import { Facts } from "@/components/Facts";
import group from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Sentence } from "@/components/Sentence";
import { t } from "@/i18n";
import { say } from "@/text/message";
import styles from "./Changes.module.css";

function looksOf({ kind, needs_approval, before, after }: Change) {
  if (kind === "signer") return { tone: "danger", Icon: OctagonAlert } as const;
  if (needs_approval) return { tone: "caution", Icon: TriangleAlert } as const;
  return { tone: "neutral", Icon: before !== null && after === null ? Minus : ArrowRight } as const;
}

/** How one version differs from another, in the service's order: what needs approval comes first. */
export function ChangeList({ changes }: { changes: Change[] }) {
  if (changes.length === 0) return null;
  const count = changes.filter((change) => change.needs_approval).length;
  return (
    <Section title={t("changes_title")} description={t("changes_summary", { count })}>
      <ul className={group.group} aria-label={t("changes_title")}>
        {changes.map((change, position) => {
          const { tone, Icon } = looksOf(change);
          return (
            <li key={position} className={`${group.item} ${styles.change}`} data-tone={tone}>
              <Icon aria-hidden />
              <div className={group.text}>
                <Wording change={change} />
              </div>
              {change.needs_approval && (
                <Badge tone={tone}>
                  {t(change.kind === "signer" ? "changes_signer" : "changes_needs_approval")}
                </Badge>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

/** Two commands are easier to compare one above the other than in a sentence. */
function Wording({ change: { kind, before, after, message } }: { change: Change }) {
  if (kind !== "command" || before === null || after === null) return <Sentence message={message} />;
  return (
    <>
      {t("changes_command")}
      <Facts
        facts={[
          [t("edits_before"), say(before)],
          [t("edits_after"), say(after)],
        ]}
      />
    </>
  );
}
