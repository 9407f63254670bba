import { Spinner } from "@/components/Spinner";
import styles from "./SignIn.module.css";

export function Busy({ words }: { words: string }) {
  return (
    <p role="status" className={styles.busy}>
      <Spinner />
      {words}
    </p>
  );
}
