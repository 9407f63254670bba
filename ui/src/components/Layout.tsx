import type { ReactNode } from "react";
import styles from "./Layout.module.css";

type Children = { children: ReactNode };
export type Gap = "tight" | "normal" | "loose";

export function Stack({ gap = "normal", children }: Children & { gap?: Gap }) {
  return (
    <div className={styles.stack} data-gap={gap}>
      {children}
    </div>
  );
}

export function Row({ children }: Children) {
  return <div className={styles.row}>{children}</div>;
}

export function Card({ gap, children }: Children & { gap?: Gap }) {
  return (
    <div className={`${styles.card} ${styles.stack}`} data-gap={gap}>
      {children}
    </div>
  );
}

interface SectionProps extends Children {
  title: string;
  description?: string;
  action?: ReactNode;
}

export function Section({ title, description, action, children }: SectionProps) {
  return (
    <section className={styles.stack} data-gap="tight">
      <div className={styles.sectionHeading}>
        <div>
          <h2>{title}</h2>
          {description && <p>{description}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** A screen: its title stays put while the rest scrolls. */
export function Page({ title, actions, children }: Children & { title: string; actions?: ReactNode }) {
  return (
    <div className={styles.page}>
      <header>
        <h1>{title}</h1>
        {actions}
      </header>
      <div className={styles.scroller}>
        <Stack gap="loose">{children}</Stack>
      </div>
    </div>
  );
}
