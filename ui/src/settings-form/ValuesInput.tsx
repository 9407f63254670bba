import { FileText, FolderOpen, Plus, X } from "lucide-react";
import { type PathKind, pickPaths, type SettingView } from "@/backend";
import { Button } from "@/components/Button";
import { Select } from "@/components/Inputs";
import { Row } from "@/components/Layout";
import { t } from "@/i18n";
import { pathPhrase, plainText } from "@/plan/phrase";
import { withinProject } from "@/plan/project";
import { visible } from "@/text/visible";
import { PathInput, UseProject } from "./PathInput";

interface Props {
  setting: SettingView;
  values: string[];
  onChange: (values: string[]) => void;
}

/** One row, or for a `multiple` setting one row per value. */
export function ValuesInput({ setting, values, onChange }: Props) {
  const rows = values.length > 0 ? values : [""];
  const replace = (row: number, ...added: string[]) =>
    onChange([...rows.slice(0, row), ...added, ...rows.slice(row + 1)]);
  const browse = async (row: number, kind: PathKind) => {
    const picked = await pickPaths(kind, visible(setting.name), setting.multiple);
    if (picked.length > 0) replace(row, ...picked);
  };
  const pathKind = setting.type === "directory" || setting.type === "file" ? setting.type : null;
  const offersProject =
    (setting.type === "directory" || setting.type === "path") &&
    !rows.some((value) => withinProject(value) === "");

  return (
    <>
      {rows.map((value, row) => (
        <Row key={row}>
          <ValueInput setting={setting} value={value} onChange={(typed) => replace(row, typed)} />
          {pathKind && (
            <Button icon={FolderOpen} onPress={() => browse(row, pathKind)}>
              {t("form_browse")}
            </Button>
          )}
          {setting.type === "path" && (
            <>
              <Button icon={FileText} onPress={() => browse(row, "file")}>
                {t("form_file")}
              </Button>
              <Button icon={FolderOpen} onPress={() => browse(row, "directory")}>
                {t("form_folder")}
              </Button>
            </>
          )}
          {offersProject && withinProject(value) === null && row === rows.length - 1 && (
            <UseProject onChoose={(project) => replace(row, project)} />
          )}
          {rows.length > 1 && (
            <Button
              variant="quiet"
              icon={X}
              aria-label={t("form_remove_value", { position: row + 1 })}
              onPress={() => replace(row)}
            />
          )}
        </Row>
      ))}
      {setting.multiple && (
        <Row>
          <Button variant="quiet" icon={Plus} onPress={() => onChange([...rows, ""])}>
            {t("form_add_value")}
          </Button>
        </Row>
      )}
    </>
  );
}

interface ValueProps extends Pick<Props, "setting"> {
  value: string;
  onChange: (value: string) => void;
}

function ValueInput({ setting, ...control }: ValueProps) {
  const isBoolean = setting.type === "boolean";
  const label = (value: string) =>
    isBoolean
      ? t(value === "true" ? "common_yes" : "common_no")
      : plainText(pathPhrase((place) => place, value));
  const fallback = setting.default.map(label).join(", ");
  if (isBoolean || setting.type === "choice") {
    // "Not set" differs from "No": the plugin then gets no variable at all.
    const unset = { value: "", label: fallback ? t("form_default", { value: fallback }) : t("form_not_set") };
    const choices = (isBoolean ? ["true", "false"] : setting.choices).map((value) => ({
      value,
      label: label(value),
    }));
    return <Select {...control} options={[unset, ...choices]} />;
  }
  return (
    <PathInput
      {...control}
      name={setting.name}
      inputMode={setting.type === "number" ? "decimal" : "text"}
      placeholder={fallback || (setting.type === "number" ? t("form_number") : undefined)}
    />
  );
}
