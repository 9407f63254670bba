import { FolderOpen, Plus, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { pickPaths } from "@/backend";
import { Button } from "@/components/Button";
import type { Labelling } from "@/components/Field";
import { Select, TextInput } from "@/components/Inputs";
import { Row } from "@/components/Layout";
import { Checkbox } from "@/components/Toggles";
import type { Variable } from "./draft";
import styles from "./LaunchFields.module.css";

/** `rows` with `added` in place of the one at `index`. */
const replaced = <T,>(rows: T[], index: number, ...added: T[]) => [
  ...rows.slice(0, index),
  ...added,
  ...rows.slice(index + 1),
];

export function ArgumentRows({ args, onChange }: { args: string[]; onChange: (args: string[]) => void }) {
  const { t } = useTranslation();
  return (
    <>
      {args.map((argument, index) => (
        <Row key={index}>
          <TextInput
            aria-label={t("launchForm.argument", { position: index + 1 })}
            value={argument}
            onChange={(typed) => onChange(replaced(args, index, typed))}
          />
          <Button
            variant="quiet"
            icon={X}
            aria-label={t("launchForm.removeArgument", { position: index + 1 })}
            onPress={() => onChange(replaced(args, index))}
          />
        </Row>
      ))}
      <Row>
        <Button variant="quiet" icon={Plus} onPress={() => onChange([...args, ""])}>
          {t("launchForm.addArgument")}
        </Button>
      </Row>
    </>
  );
}

export function VariableRows({ rows, onChange }: { rows: Variable[]; onChange: (rows: Variable[]) => void }) {
  const { t } = useTranslation();
  return (
    <>
      {rows.map((row, index) => {
        const position = index + 1;
        const change = (part: Partial<Variable>) => onChange(replaced(rows, index, { ...row, ...part }));
        return (
          <div key={index} className={styles.variable}>
            <TextInput
              aria-label={t("launchForm.variableName", { position })}
              placeholder={t("launchForm.name")}
              readOnly={row.value === null}
              value={row.name}
              onChange={(name) => change({ name })}
            />
            {row.value === null ? (
              <small>{t("launchForm.isSetting")}</small>
            ) : (
              <Row>
                <TextInput
                  aria-label={t("launchForm.variableValue", { position })}
                  placeholder={t("launchForm.value")}
                  type={row.isSecret ? "password" : "text"}
                  value={row.value}
                  onChange={(value) => change({ value })}
                />
                <Checkbox
                  label={t("launchForm.secret")}
                  isSelected={row.isSecret}
                  onChange={(isSecret) => change({ isSecret })}
                />
              </Row>
            )}
            <Button
              variant="quiet"
              icon={X}
              aria-label={t("launchForm.removeVariable", { position })}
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
          {t("launchForm.addVariable")}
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
  labelling: Labelling;
  saved: string;
  cwd: string;
  onChange: (cwd: string) => void;
}

export function WorkingFolder({ labelling, saved, cwd, onChange }: FolderProps) {
  const { t } = useTranslation();
  // Only a plugin with a folder of its own starts in that.
  const named = FOLDERS.filter(([kind, value]) => kind !== "root" || value === saved);
  const options = named.map(([kind, value]) => ({ value, label: t(`launchForm.folders.${kind}`) }));
  const isOther = options.every(({ value }) => value !== cwd);
  const browse = async () => onChange((await pickPaths("directory", t("launchForm.cwd")))[0] ?? cwd);
  return (
    <>
      <Select
        {...labelling}
        options={[...options, { value: "", label: t("launchForm.folders.other") }]}
        value={isOther ? "" : cwd}
        onChange={onChange}
      />
      {isOther && (
        <Row>
          <TextInput aria-label={t("launchForm.folderPath")} value={cwd} onChange={onChange} />
          <Button icon={FolderOpen} onPress={browse}>
            {t("form.browse")}
          </Button>
        </Row>
      )}
    </>
  );
}
