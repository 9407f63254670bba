import { FolderGit2, X } from "lucide-react";
import { type ComponentProps, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/Inputs";
import { inProject, withinProject } from "@/plan/project";
import styles from "./PathInput.module.css";

type Props = Omit<ComponentProps<typeof TextInput>, "value"> & { value: string };

/** A text field that shows the open project as a token, and takes the path below it. */
export function PathInput({ value, onChange, placeholder, ...props }: Props) {
  const { t } = useTranslation();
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
          {t("project.token")}
          <Button variant="quiet" icon={X} aria-label={t("project.clear")} onPress={() => onChange("")} />
        </span>
      )}
      <TextInput
        {...props}
        ref={field}
        value={part ?? value}
        placeholder={part === null ? placeholder : t("project.below")}
        onChange={(typed) => onChange(part === null ? typed : inProject(typed))}
      />
    </div>
  );
}

export function UseProject({ onChoose }: { onChoose: (value: string) => void }) {
  const { t } = useTranslation();
  return (
    <Button icon={FolderGit2} onPress={() => onChoose(inProject(""))}>
      {t("project.use")}
    </Button>
  );
}
