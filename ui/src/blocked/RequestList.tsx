import { Ban, ChevronDown, ChevronUp, ShieldQuestionMark } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useChange } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/ErrorNotice";
import styles from "@/components/Group.module.css";
import { Section } from "@/components/Layout";
import { Answers } from "./Answers";
import { Question } from "./Question";
import type { Request } from "./requests";

/** More would push the rest of a small window out of sight. */
const SHOWN_AT_FIRST = 2;

/** Connections that were refused already. A long list is collapsed unless it is wanted `whole`. */
export function RequestList({ requests, whole }: { requests: Request[]; whole?: boolean }) {
  const { t } = useTranslation();
  const decide = useChange("blocked.decide");
  const [expanded, setExpanded] = useState(false);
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
      {expanded ? t("blocked.fewer") : t("common.showAll", { count: requests.length })}
    </Button>
  );
  const note = requests.some(({ never }) => !never) ? "blocked.note" : "blocked.neverNote";
  return (
    <Section title={t("blocked.title")} description={t(note)} action={toggle}>
      {decide.error && <ErrorNotice error={decide.error} />}
      <ul className={styles.group}>
        {shown.map((request, place) => (
          <li key={request.key} className={styles.item}>
            {request.never ? <Ban aria-hidden /> : <ShieldQuestionMark aria-hidden />}
            <Question request={request} />
            <Answers dismissible request={request} decide={decide} place={place} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
