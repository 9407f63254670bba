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

export function Button({ variant = "plain", icon: Icon, children, ...props }: Props) {
  return (
    <AriaButton
      {...props}
      className={styles.button}
      data-variant={variant}
      data-icon-only={!children || undefined}
    >
      {props.isPending ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </AriaButton>
  );
}
