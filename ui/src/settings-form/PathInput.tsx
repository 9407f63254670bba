import { FolderGit2, X } from "lucide-react";
import { type ComponentProps, useEffect, useRef } from "react";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/Inputs";
import { t } from "@/i18n";
import { inProject, withinProject } from "@/plan/project";
import styles from "./PathInput.module.css";

type Props = Omit<ComponentProps<typeof TextInput>, "value"> & { value: string };

/** A text field that shows the open project as a token, and takes the path below it. */
export function PathInput({ value, onChange, placeholder, ...props }: Props) {
  const part = withinProject(value);
  const field = useRef<HTMLInputElement>(null);
  const hadToken = useRef(part !== null);
  // The button that adds or removes the token may go with that, and the focus would be lost.
  useEffect(() => {
    if (hadToken.current !== (part !== null)) field.current?.focus();
    hadToken.current = part !== null;
  }, [part]);
  return (
    <div className={styles.path}>
      {part !== null && (
        <span className={styles.token}>
          <FolderGit2 aria-hidden />
          {t("project_token")}
          <Button variant="quiet" icon={X} aria-label={t("project_clear")} onPress={() => onChange("")} />
        </span>
      )}
      <TextInput
        {...props}
        ref={field}
        value={part ?? value}
        placeholder={part === null ? placeholder : t("project_below")}
        onChange={(typed) => onChange(part === null ? typed : inProject(typed))}
      />
    </div>
  );
}

export function UseProject({ onChoose }: { onChoose: (value: string) => void }) {
  return (
    <Button icon={FolderGit2} onPress={() => onChoose(inProject(""))}>
      {t("project_use")}
    </Button>
  );
}
