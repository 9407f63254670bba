import { visible } from "@/text/visible";
import styles from "./Arguments.module.css";

/** One box per argument, so that `a b` cannot pass for two arguments. Wrapped, never cut. */
export function Arguments({ words, label }: { words: string[]; label: string }) {
  return (
    <ol className={styles.arguments} aria-label={label}>
      {words.map((word, position) => (
        <li key={position}>
          <code>{visible(word)}</code>
        </li>
      ))}
    </ol>
  );
}
