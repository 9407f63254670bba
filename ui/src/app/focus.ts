export function isDialogOpen(): boolean {
  return document.querySelector("[role=dialog]") !== null;
}

export function isTextField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("textarea, input:not([type=checkbox], [type=radio])");
}
