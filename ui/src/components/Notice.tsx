import { CircleCheck, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Message } from "@/backend";
import { detailsOf, say } from "@/text/message";
import styles from "./Notice.module.css";
import { Details, Headline } from "./Sentence";
import type { Tone } from "./tone";

const ICONS = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  caution: TriangleAlert,
  danger: OctagonAlert,
};

interface Props {
  tone: Tone;
  message: Message;
  /** Lines to show in place of the message's own details. */
  details?: Message[];
  /** Several hints get a line each. */
  hint?: Message | Message[];
  action?: ReactNode;
  role?: "alert" | "status";
}

export function Notice({ tone, message, details = detailsOf(message), hint, action, role }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={styles.notice} data-tone={tone} role={role}>
      <div className={styles.summary}>
        <Icon aria-hidden />
        <div className={styles.text}>
          <strong>
            <Headline message={message} />
          </strong>
          {[hint].flat().map(
            (text, position) =>
              text && (
                <p key={position}>
                  <Headline message={say(text)} />
                </p>
              ),
          )}
        </div>
        {action}
      </div>
      <Details lines={details} />
    </div>
  );
}
