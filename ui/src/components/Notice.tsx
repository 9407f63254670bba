import { CircleCheck, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { splitMessage } from "@/text/message";
import { visible } from "@/text/visible";
import { CodeBlock } from "./CodeBlock";
import styles from "./Notice.module.css";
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
  hint?: string;
  action?: ReactNode;
  role?: "alert" | "status";
  children?: ReactNode;
}

export function Notice({ tone, message, hint, action, role, children }: Props) {
  const Icon = ICONS[tone];
  const { headline, output } = splitMessage(message);
  return (
    <div className={styles.notice} data-tone={tone} role={role}>
      <div className={styles.summary}>
        <Icon aria-hidden />
        <div className={styles.text}>
          <strong>{visible(headline)}</strong>
          {hint && (
            <p>
              <Hint text={visible(hint)} />
            </p>
          )}
        </div>
        {action}
      </div>
      {output && <CodeBlock text={output} />}
      {children}
    </div>
  );
}

/** The service's hints put commands and names between backticks. */
function Hint({ text }: { text: string }) {
  return text
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}
