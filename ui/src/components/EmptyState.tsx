import type { LucideIcon } from "lucide-react";
import styles from "./EmptyState.module.css";

export function EmptyState({ icon: Icon, title, text }: { icon: LucideIcon; title: string; text: string }) {
  return (
    <div className={styles.empty}>
      <span>
        <Icon aria-hidden />
      </span>
      <h2>{title}</h2>
      <p>{text}</p>
    </div>
  );
}
