import styles from "./Keys.module.css";

const IS_MAC = navigator.userAgent.includes("Mac");

/** Whether Ctrl, or ⌘ on a Mac, is the only modifier beside Shift. AltGr is Ctrl and Alt on Windows. */
export function hasCommandKey({ metaKey, ctrlKey, altKey }: KeyboardEvent): boolean {
  return !altKey && (IS_MAC ? metaKey && !ctrlKey : ctrlKey && !metaKey);
}

/** The name of a shortcut: Ctrl or ⌘, with `letter`. */
export function shortcutName(letter: string): string {
  return IS_MAC ? `⌘${letter}` : `Ctrl ${letter}`;
}

/** A hint beside a control, which a screen reader leaves out. */
export function Keys({ letter }: { letter: string }) {
  return (
    <kbd aria-hidden className={styles.keys}>
      {shortcutName(letter)}
    </kbd>
  );
}
