import { visibleLines } from "@/text/visible";
import styles from "./CodeBlock.module.css";

export function CodeBlock({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre className={styles.block} tabIndex={0}>
      {visibleLines(text)}
    </pre>
  );
}
