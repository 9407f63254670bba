import { Ban, ChevronDown, ChevronUp, ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { useChange } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import styles from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { t } from "@/i18n";
import { joinSentences } from "@/text/format";
import { Answers } from "./Answers";
import own from "./Blocked.module.css";
import { Question } from "./Question";
import type { Request } from "./requests";
import { useMarkSeen } from "./seen";

/** More requests would push the rest of a small window out of sight. */
const SHOWN_AT_FIRST = 2;

/** What was refused already. A long list is collapsed unless it is wanted `whole`. */
export function RequestList({ requests, whole }: { requests: Request[]; whole?: boolean }) {
  const decide = useChange("blocked.decide");
  const [expanded, setExpanded] = useState(false);
  useMarkSeen(requests.map(({ key }) => key));
  if (requests.length === 0) return decide.error && <ErrorNotice error={decide.error} />;

  const isLong = !whole && requests.length > SHOWN_AT_FIRST + 1;
  const shown = isLong && !expanded ? requests.slice(0, SHOWN_AT_FIRST) : requests;
  const toggle = isLong && (
    <Button
      variant="quiet"
      icon={expanded ? ChevronUp : ChevronDown}
      aria-expanded={expanded}
      onPress={() => setExpanded(!expanded)}
    >
      {expanded ? t("blocked_fewer") : t("common_show_all", { count: requests.length })}
    </Button>
  );
  const open = requests.filter(({ never }) => !never);
  const notes = [
    open.length === 0 && t("blocked_never_note"),
    open.some(({ kind, gone }) => kind !== "tool" && !gone) && t("blocked_note"),
    open.some(({ project }) => project) && t("blocked_always_note"),
  ];
  return (
    <Section
      title={t("blocked_title")}
      description={joinSentences(notes.filter((note) => note !== false))}
      action={toggle}
    >
      {decide.error && <ErrorNotice error={decide.error} />}
      <ul className={styles.group}>
        {shown.map((request, place) => (
          <li key={request.key} className={`${styles.item} ${own.row}`}>
            {request.never ? <Ban aria-hidden /> : <ShieldQuestionMark aria-hidden />}
            <Question request={request} />
            <Answers dismissible request={request} decide={decide} place={place} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
