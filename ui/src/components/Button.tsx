import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";
import styles from "./Button.module.css";
import { Spinner } from "./Spinner";

interface Props extends Omit<ButtonProps, "children" | "className"> {
  variant?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  children?: ReactNode;
}

export function Button({ variant = "plain", icon: Icon, isPending, onPress, children, ...props }: Props) {
  // React Aria's own `isPending` leaves announcements behind that point at a button that may be gone.
  return (
    <AriaButton
      {...props}
      aria-disabled={isPending || undefined}
      onPress={isPending ? undefined : onPress}
      onClick={(event) => isPending && event.preventDefault()}
      className={styles.button}
      data-variant={variant}
      data-icon-only={!children || undefined}
    >
      {isPending ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  );
}
