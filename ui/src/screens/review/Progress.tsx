import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Step } from "@/backend";
import { Spinner } from "@/components/Spinner";
import styles from "./Progress.module.css";

/** The steps so far. The last is the one under way. */
export function Progress({ steps }: { steps: Step[] }) {
  const { t } = useTranslation();
  const shown = steps.length > 0 ? steps : (["waiting"] as const);
  return (
    <ol className={styles.steps} aria-live="polite">
      {shown.map((step) => {
        const current = step === shown.at(-1);
        return (
          <li key={step} aria-current={current ? "step" : undefined}>
            {current ? <Spinner /> : <Check aria-hidden />}
            {t(`step.${step}`)}
          </li>
        );
      })}
    </ol>
  );
}
