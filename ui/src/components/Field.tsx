import { createContext, type ReactNode, useContext, useId } from "react";
import styles from "./Field.module.css";

/** What a control needs to be announced with its field's label and notes. */
export interface Labelling {
  "aria-labelledby": string;
  "aria-describedby": string;
}

const LabellingContext = createContext<Labelling | null>(null);

/** The labelling of the field around a control. A control with a label of its own gets none. */
export function useLabelling(ownLabel?: string): Labelling | null {
  const labelling = useContext(LabellingContext);
  return ownLabel ? null : labelling;
}

interface Props {
  label: string;
  /** Short facts beside the label, such as "Required". */
  aside?: ReactNode;
  note?: string | null;
  problem?: string;
  children: ReactNode;
}

export function Field({ label, aside, note, problem, children }: Props) {
  const id = useId();
  const labelling = {
    "aria-labelledby": `${id}label`,
    "aria-describedby": `${id}aside ${id}note ${id}problem`,
  };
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
      <LabellingContext value={labelling}>{children}</LabellingContext>
      {problem && (
        <small id={`${id}problem`} role="alert" className={styles.problem}>
          {problem}
        </small>
      )}
    </div>
  );
}
