import { Check } from "lucide-react";
import { useId } from "react";
import { Checkbox as AriaCheckbox, Switch as AriaSwitch } from "react-aria-components";
import styles from "./Toggles.module.css";

interface Props {
  label: string;
  description?: string;
  name?: string;
  isSelected: boolean;
  isDisabled?: boolean;
  onChange: (on: boolean) => void;
}

export function Checkbox({ label, description, ...props }: Props) {
  const id = useId();
  return (
    <div>
      <AriaCheckbox {...props} className={styles.toggle} aria-describedby={description && id}>
        <span className={styles.box}>
          <Check aria-hidden />
        </span>
        {label}
      </AriaCheckbox>
      {description && (
        <small id={id} className={styles.checkboxNote}>
          {description}
        </small>
      )}
    </div>
  );
}

/** With `bare`, the label is for screen readers only, as under a column heading. */
export function Switch({ label, description, bare, ...props }: Props & { bare?: boolean }) {
  const id = useId();
  return (
    <div>
      <AriaSwitch
        {...props}
        className={styles.toggle}
        aria-label={bare ? label : undefined}
        aria-describedby={description && id}
      >
        <span className={styles.track} />
        {!bare && label}
      </AriaSwitch>
      {description && (
        <small id={id} className={styles.switchNote}>
          {description}
        </small>
      )}
    </div>
  );
}
