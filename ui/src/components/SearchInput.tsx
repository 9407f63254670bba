import { Search } from "lucide-react";
import { Input, SearchField } from "react-aria-components";
import styles from "./Inputs.module.css";
import { Keys } from "./Keys";

interface Props {
  label: string;
  value: string;
  onChange: (query: string) => void;
}

/** A screen's filter. It is apart from the other inputs, so that the first screen loads none of those. */
export function SearchInput({ label, ...props }: Props) {
  return (
    <SearchField {...props} aria-label={label} className={`${styles.input} ${styles.search}`}>
      <Search aria-hidden />
      <Input placeholder={label} autoComplete="off" autoCorrect="off" spellCheck={false} />
      <Keys letter="F" />
    </SearchField>
  );
}
