import { FolderOpen, Plus, X } from "lucide-react";
import { pickPaths } from "@/backend";
import { Button } from "@/components/Button";
import { Select, TextInput } from "@/components/Inputs";
import { Row } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import { t } from "@/i18n";
import type { Variable } from "./draft";
import styles from "./LaunchFields.module.css";

/** `rows` with `added` in place of the one at `index`. */
const replaced = <T,>(rows: T[], index: number, ...added: T[]) => [
  ...rows.slice(0, index),
  ...added,
  ...rows.slice(index + 1),
];

export function ArgumentRows({ args, onChange }: { args: string[]; onChange: (args: string[]) => void }) {
  return (
    <>
      {args.map((argument, index) => (
        <Row key={index}>
          <TextInput
            aria-label={t("launch_form_argument", { position: index + 1 })}
            value={argument}
            onChange={(typed) => onChange(replaced(args, index, typed))}
          />
          <Button
            variant="quiet"
            icon={X}
            aria-label={t("launch_form_remove_argument", { position: index + 1 })}
            onPress={() => onChange(replaced(args, index))}
          />
        </Row>
      ))}
      <Row>
        <Button variant="quiet" icon={Plus} onPress={() => onChange([...args, ""])}>
          {t("launch_form_add_argument")}
        </Button>
      </Row>
    </>
  );
}

export function VariableRows({ rows, onChange }: { rows: Variable[]; onChange: (rows: Variable[]) => void }) {
  return (
    <>
      {rows.map((row, index) => {
        const position = index + 1;
        const change = (part: Partial<Variable>) => onChange(replaced(rows, index, { ...row, ...part }));
        return (
          <div key={index} className={styles.variable}>
            <TextInput
              aria-label={t("launch_form_variable_name", { position })}
              placeholder={t("common_name")}
              readOnly={row.value === null}
              value={row.name}
              onChange={(name) => change({ name })}
            />
            {row.value === null ? (
              <small>{t("launch_form_is_setting")}</small>
            ) : (
              <Row>
                <TextInput
                  aria-label={t("launch_form_variable_value", { position })}
                  placeholder={t("launch_form_value")}
                  type={row.isSecret ? "password" : "text"}
                  value={row.value}
                  onChange={(value) => change({ value })}
                />
                <Checkbox
                  label={t("launch_form_secret")}
                  isSelected={row.isSecret}
                  onChange={(isSecret) => change({ isSecret })}
                />
              </Row>
            )}
            <Button
              variant="quiet"
              icon={X}
              aria-label={t("launch_form_remove_variable", { position })}
              onPress={() => onChange(replaced(rows, index))}
            />
          </div>
        );
      })}
      <Row>
        <Button
          variant="quiet"
          icon={Plus}
          onPress={() => onChange([...rows, { name: "", value: "", isSecret: false }])}
        >
          {t("launch_form_add_variable")}
        </Button>
      </Row>
    </>
  );
}

const variable = (name: string) => `\${${name}}`;
const FOLDERS = [
  ["project", variable("CLIENT_PROJECT")],
  ["data", variable("PLUGIN_DATA")],
  ["root", variable("PLUGIN_ROOT")],
] as const;

interface FolderProps {
  saved: string;
  cwd: string;
  onChange: (cwd: string) => void;
}

export function WorkingFolder({ saved, cwd, onChange }: FolderProps) {
  // Only a plugin with a folder of its own starts in that.
  const named = FOLDERS.filter(([kind, value]) => kind !== "root" || value === saved);
  const options = named.map(([kind, value]) => ({ value, label: t(`launch_form_folders_${kind}`) }));
  const isOther = options.every(({ value }) => value !== cwd);
  const browse = async () => onChange((await pickPaths("directory", t("launch_folder")))[0] ?? cwd);
  return (
    <>
      <Select
        options={[...options, { value: "", label: t("launch_form_folders_other") }]}
        value={isOther ? "" : cwd}
        onChange={onChange}
      />
      {isOther && (
        <Row>
          <TextInput aria-label={t("launch_form_folder_path")} value={cwd} onChange={onChange} />
          <Button icon={FolderOpen} onPress={browse}>
            {t("form_browse")}
          </Button>
        </Row>
      )}
    </>
  );
}
