import { CircleCheck, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { splitMessage } from "@/text/message";
import { CodeBlock } from "./CodeBlock";
import styles from "./Notice.module.css";
import { Sentence } from "./Sentence";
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
  /** A headline; any further lines are a program's output. */
  message: string;
  /** The specifics, where the headline only names the kind of thing. */
  detail?: string;
  /** Several get a line each. */
  hint?: string | string[];
  action?: ReactNode;
  role?: "alert" | "status";
}

export function Notice({ tone, message, detail, hint, action, role }: Props) {
  const Icon = ICONS[tone];
  const { headline, output } = splitMessage(message);
  return (
    <div className={styles.notice} data-tone={tone} role={role}>
      <div className={styles.summary}>
        <Icon aria-hidden />
        <div className={styles.text}>
          <strong>
            <Sentence text={headline} />
          </strong>
          {[detail, hint].flat().map(
            (text, position) =>
              text && (
                <p key={position}>
                  <Sentence text={text} />
                </p>
              ),
          )}
        </div>
        {action}
      </div>
      {output && <CodeBlock text={output} />}
    </div>
  );
}
