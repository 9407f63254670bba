import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Disclosure.module.css";

interface Props {
  title: string;
  /** Without `isOpen` and `onToggle`, the disclosure keeps its own state. */
  isOpen?: boolean;
  onToggle?: (isOpen: boolean) => void;
  children: ReactNode;
}

export function Disclosure({ title, isOpen, onToggle, children }: Props) {
  return (
    <details
      className={styles.disclosure}
      open={isOpen}
      onToggle={(event) => onToggle?.(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight aria-hidden />
        {title}
      </summary>
      <div>{children}</div>
    </details>
  );
}

/** A row of disclosures, in which the closed ones share a line. */
export function Disclosures({ children }: { children: ReactNode }) {
  return <div className={styles.group}>{children}</div>;
}
