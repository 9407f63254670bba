import { type ReactNode, useId } from "react";
import styles from "./Field.module.css";

/** What a control needs to be announced with its field's label and notes. */
export interface Labelling {
  "aria-labelledby": string;
  "aria-describedby": string;
}

interface Props {
  label: string;
  /** Short facts beside the label, such as "Required". */
  aside?: ReactNode;
  note?: string | null;
  problem?: string;
  children: (labelling: Labelling) => ReactNode;
}

export function Field({ label, aside, note, problem, children }: Props) {
  const id = useId();
  return (
    <div className={styles.field}>
      <div className={styles.heading}>
        <strong id={`${id}label`}>{label}</strong>
        <small id={`${id}aside`} className={styles.heading}>
          {aside}
        </small>
      </div>
      <small id={`${id}note`} className={styles.note}>
        {note}
      </small>
      {children({ "aria-labelledby": `${id}label`, "aria-describedby": `${id}aside ${id}note ${id}problem` })}
      {problem && (
        <small id={`${id}problem`} role="alert" className={styles.problem}>
          {problem}
        </small>
      )}
    </div>
  );
}
