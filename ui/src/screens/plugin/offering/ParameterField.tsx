import type { JsonValue } from "@/backend";
import { Field } from "@/components/Field";
import { Select, TextArea, TextInput } from "@/components/Inputs";
import { t } from "@/i18n";
import type { Problem } from "@/mcp/arguments";
import type { Parameter } from "@/mcp/tool";
import { visible, visibleLines } from "@/text/visible";

interface Props {
  parameter: Parameter;
  /** Names the kind of value beside the label. */
  showsKind: boolean;
  problem: Problem | undefined;
  value: string;
  onChange: (text: string) => void;
}

const show = (value: JsonValue) => visible(typeof value === "string" ? value : JSON.stringify(value));

export function ParameterField({ parameter, showsKind, problem, ...control }: Props) {
  const { name, kind, required, fallback } = parameter;
  const need = t(required ? "common_required" : "common_optional");
  const placeholder = fallback === undefined ? undefined : show(fallback);

  const input = () => {
    if (kind === "boolean" || kind === "choice") {
      const unset = {
        value: "",
        label: placeholder ? t("form_default", { value: placeholder }) : t("form_not_set"),
      };
      const choices = (kind === "boolean" ? [true, false] : parameter.choices).map((choice) => ({
        value: JSON.stringify(choice),
        label: show(choice),
      }));
      return <Select {...control} options={[unset, ...choices]} />;
    }
    const Input = kind === "lines" || kind === "json" ? TextArea : TextInput;
    return <Input {...control} name={name} placeholder={placeholder} aria-invalid={!!problem} />;
  };
  return (
    <Field
      label={visible(name)}
      aside={showsKind ? `${t(`tools_kind_${kind}`)} · ${need}` : need}
      note={visibleLines(parameter.description)}
      problem={problem && t(`tools_problem_${problem}`)}
    >
      {input()}
    </Field>
  );
}
