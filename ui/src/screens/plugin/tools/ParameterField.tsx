import type { JsonValue } from "@/backend";
import { Field, type Labelling } from "@/components/Field";
import { Select, TextArea, TextInput } from "@/components/Inputs";
import { t } from "@/i18n";
import type { Problem } from "@/mcp/arguments";
import type { Parameter } from "@/mcp/tool";
import { visible, visibleLines } from "@/text/visible";

interface Props {
  parameter: Parameter;
  problem: Problem | undefined;
  value: string;
  onChange: (text: string) => void;
}

const show = (value: JsonValue) => visible(typeof value === "string" ? value : JSON.stringify(value));

export function ParameterField({ parameter, problem, ...control }: Props) {
  const { name, kind, required, fallback } = parameter;
  const placeholder = fallback === undefined ? undefined : show(fallback);

  const input = (labelling: Labelling) => {
    if (kind === "boolean" || kind === "choice") {
      const unset = {
        value: "",
        label: placeholder ? t("form_default", { value: placeholder }) : t("form_not_set"),
      };
      const choices = (kind === "boolean" ? [true, false] : parameter.choices).map((choice) => ({
        value: JSON.stringify(choice),
        label: show(choice),
      }));
      return <Select {...labelling} {...control} options={[unset, ...choices]} />;
    }
    const Input = kind === "lines" || kind === "json" ? TextArea : TextInput;
    return (
      <Input {...labelling} {...control} name={name} placeholder={placeholder} aria-invalid={!!problem} />
    );
  };
  return (
    <Field
      label={visible(name)}
      aside={`${t(`tools_kind_${kind}`)} · ${t(required ? "common_required" : "common_optional")}`}
      note={visibleLines(parameter.description)}
      problem={problem && t(`tools_problem_${problem}`)}
    >
      {input}
    </Field>
  );
}
