import type { ComponentProps, FormEvent } from "react";
import styles from "./Layout.module.css";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => void };

/** A form that calls `onSubmit` in place of loading a page. Without a class of its own, it stacks its children. */
export function Form({ onSubmit, className = styles.stack, ...props }: Props) {
  const submit = (event: FormEvent) => {
    event.preventDefault();
    // React carries events out of a portal, to any form that a dialog was opened from.
    event.stopPropagation();
    onSubmit();
  };
  return <form {...props} className={className} onSubmit={submit} />;
}
