import { Check } from "lucide-react";
import type { Step } from "@/backend";
import { Spinner } from "@/components/Spinner";
import { describeStep } from "@/text/steps";
import styles from "./Progress.module.css";

/** The steps so far. The last is the one under way. */
export function Progress({ steps }: { steps: Step[] }) {
  const shown = steps.length > 0 ? steps : [undefined];
  return (
    <ol className={styles.steps} aria-live="polite">
      {shown.map((step, position) => {
        const current = position === shown.length - 1;
        return (
          <li key={position} aria-current={current ? "step" : undefined}>
            {current ? <Spinner /> : <Check aria-hidden />}
            {describeStep(step)}
          </li>
        );
      })}
    </ol>
  );
}
