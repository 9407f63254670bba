import styles from "./Monogram.module.css";

/** Stands in for a logo. It is made from the checked name, so a plugin cannot dress up as another. */
export function Monogram({ name, large }: { name: string; large?: boolean }) {
  return (
    <span aria-hidden className={styles.monogram} data-large={large}>
      {name.slice(0, 2)}
    </span>
  );
}
