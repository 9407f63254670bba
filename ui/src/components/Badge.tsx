import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Badge.module.css";
import type { Tone } from "./tone";

export function Badge({
  tone = "neutral",
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <span className={styles.badge} data-tone={tone}>
      {Icon && <Icon aria-hidden />}
      {children}
    </span>
  );
}
