import { Check, ChevronsUpDown, Search } from "lucide-react";
import { type ComponentProps, useEffect, useRef } from "react";
import {
  Select as AriaSelect,
  Button,
  Input,
  ListBox,
  ListBoxItem,
  Popover,
  SearchField,
  SelectValue,
} from "react-aria-components";
import type { Labelling } from "./Field";
import styles from "./Inputs.module.css";

type TextProps<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "onChange" | "className"> & {
  onChange: (value: string) => void;
};

const LITERAL = { autoComplete: "off", autoCorrect: "off", autoCapitalize: "off", spellCheck: false };

export function TextInput({ onChange, ...props }: TextProps<"input">) {
  return (
    <input
      {...LITERAL}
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
      {...props}
      className={`${styles.input} ${styles.area}`}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

type SelectProps = (Labelling | { "aria-label": string }) & {
  options: { value: string; label: string }[];
  value: string;
  onChange: (value: string) => void;
};

export function Select({ options, value, onChange, ...labelling }: SelectProps) {
  // Options go by position, since a plugin's choices may be empty or repeat.
  return (
    <AriaSelect
      {...labelling}
      className={styles.select}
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

const SHORTCUT = navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K";

export function SearchInput({
  label,
  ...props
}: {
  label: string;
  value: string;
  onChange: (query: string) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      input.current?.focus();
    };
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);
  return (
    <SearchField {...props} aria-label={label} className={`${styles.input} ${styles.search}`}>
      <Search aria-hidden />
      <Input ref={input} placeholder={label} {...LITERAL} />
      <kbd aria-hidden>{SHORTCUT}</kbd>
    </SearchField>
  );
}
