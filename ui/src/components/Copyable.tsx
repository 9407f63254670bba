import { visible } from "@/text/visible";
import styles from "./CodeBlock.module.css";
import { CopyButton } from "./CopyButton";

/** One literal value, such as an address, with its Copy button. */
export function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <fieldset className={styles.line} aria-label={label}>
      <code>{visible(text)}</code>
      <CopyButton text={text} />
    </fieldset>
  );
}
