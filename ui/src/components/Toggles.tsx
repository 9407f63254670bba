import { Check } from "lucide-react";
import { useId } from "react";
import { Checkbox as AriaCheckbox, Switch as AriaSwitch, Radio, RadioGroup } from "react-aria-components";
import { useLabelling } from "./Field";
import styles from "./Toggles.module.css";

interface Props {
  label: string;
  description?: string;
  name?: string;
  /** The label is for screen readers only, as under a column heading. */
  bare?: boolean;
  isSelected: boolean;
  isDisabled?: boolean;
  onChange: (on: boolean) => void;
}

export function Checkbox(props: Props) {
  return <Toggle {...props} kind="checkbox" />;
}

export function Switch(props: Props) {
  return <Toggle {...props} kind="switch" />;
}

function Toggle({ kind, label, description, bare, ...props }: Props & { kind: "checkbox" | "switch" }) {
  const id = useId();
  const Control = kind === "switch" ? AriaSwitch : AriaCheckbox;
  return (
    <div>
      <Control
        {...props}
        className={styles.toggle}
        aria-label={bare ? label : undefined}
        aria-describedby={description && id}
      >
        <span className={kind === "switch" ? styles.track : styles.box}>
          {kind === "checkbox" && <Check aria-hidden />}
        </span>
        {!bare && label}
      </Control>
      {description && (
        <small id={id} className={styles[`${kind}Note`]}>
          {description}
        </small>
      )}
    </div>
  );
}

interface ChoiceProps<T> {
  options: { value: T; label: string; description: string }[];
  value: T;
  onChange: (value: T) => void;
}

/** A few options side by side, each with what it means. */
export function Choice<T extends string>({ options, onChange, ...props }: ChoiceProps<T>) {
  return (
    <RadioGroup
      {...props}
      {...useLabelling()}
      orientation="horizontal"
      className={styles.choice}
      onChange={(value) => onChange(value as T)}
    >
      {options.map(({ value, label, description }) => (
        <Radio key={value} value={value} className={styles.option}>
          <span className={styles.dot} />
          <strong>{label}</strong>
          <small>{description}</small>
        </Radio>
      ))}
    </RadioGroup>
  );
}
