import { Check, ChevronsUpDown } from "lucide-react";
import type { ComponentProps } from "react";
import {
  Select as AriaSelect,
  Button,
  ListBox,
  ListBoxItem,
  Popover,
  SelectValue,
} from "react-aria-components";
import { type Labelling, useLabelling } from "./Field";
import styles from "./Inputs.module.css";

type TextProps<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "onChange" | "className"> & {
  onChange: (value: string) => void;
};

const LITERAL = { autoComplete: "off", autoCorrect: "off", autoCapitalize: "off", spellCheck: false };

export function TextInput({ onChange, ...props }: TextProps<"input">) {
  return (
    <input
      {...LITERAL}
      {...useLabelling(props["aria-label"])}
      {...props}
      className={styles.input}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function TextArea({ onChange, ...props }: TextProps<"textarea">) {
  return (
    <textarea
      rows={3}
      {...LITERAL}
      {...useLabelling(props["aria-label"])}
      {...props}
      className={`${styles.input} ${styles.area}`}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

interface SelectProps extends Partial<Labelling> {
  "aria-label"?: string;
  /** A fixed width in pixels. The default is to fill the line. */
  width?: number;
  options: { value: string; label: string }[];
  value: string;
  onChange: (value: string) => void;
}

export function Select({ width, options, value, onChange, ...labelling }: SelectProps) {
  // Options go by position, since a plugin's choices may be empty or repeat.
  return (
    <AriaSelect
      {...useLabelling(labelling["aria-label"])}
      {...labelling}
      className={styles.select}
      style={width ? { width, flex: "none" } : undefined}
      value={options.findIndex((option) => option.value === value)}
      onChange={(index) => onChange(options[Number(index)]?.value ?? "")}
    >
      <Button className={`${styles.input} ${styles.trigger}`}>
        <SelectValue>{({ selectedText }) => selectedText}</SelectValue>
        <ChevronsUpDown aria-hidden />
      </Button>
      <Popover className={styles.popover} offset={4}>
        <ListBox items={options.map(({ label }, id) => ({ id, label }))}>
          {({ label }) => (
            <ListBoxItem className={styles.option} textValue={label}>
              <Check aria-hidden />
              {label}
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </AriaSelect>
  );
}
