import type { ComponentProps } from "react";
import { Button } from "./Button";
import { useArmed } from "./useArmed";

/** A button that grants something, and so ignores the click that brought it on screen. */
export function ArmedButton(props: Omit<ComponentProps<typeof Button>, "variant">) {
  const isArmed = useArmed();
  return <Button {...props} variant="primary" isDisabled={!isArmed || props.isDisabled} />;
}
