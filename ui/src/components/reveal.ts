/** A ref that scrolls its element into view as it appears. */
export function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
