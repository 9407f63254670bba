import { type FormEvent, useState } from "react";
import { type JsonValue, type Task, useTask } from "@/backend";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/Inputs";
import { Stack } from "@/components/Layout";
import { t } from "@/i18n";
import { visible, visibleLines } from "@/text/visible";
import { SubmitAndResult } from "./SubmitAndResult";

export interface Blank {
  name: string;
  required: boolean;
  description?: string;
}

interface Props {
  description: string;
  address?: string;
  blanks: Blank[];
  action: string;
  send: (task: Task, values: Record<string, string>, onResult: (result: JsonValue) => void) => void;
}

/** Tries a prompt or a resource, whose arguments are all text. An empty one is left out. */
export function RequestForm({ description, address, blanks, action, send }: Props) {
  const task = useTask();
  const [typed, setTyped] = useState(new Map<string, string>());
  const [missing, setMissing] = useState<string[]>([]);
  const [result, setResult] = useState<JsonValue>();

  const submit = (event: FormEvent) => {
    event.preventDefault();
    const empty = blanks.filter(({ name, required }) => required && !typed.get(name));
    setMissing(empty.map(({ name }) => name));
    if (empty.length > 0) return;
    setResult(undefined);
    send(task, Object.fromEntries([...typed].filter(([, text]) => text !== "")), setResult);
  };

  return (
    <form onSubmit={submit}>
      <Stack>
        {description && <p>{visibleLines(description.trim())}</p>}
        {address && <code>{visible(address)}</code>}
        {blanks.map(({ name, required, description }, position) => (
          <Field
            key={position}
            label={visible(name)}
            aside={t(required ? "common_required" : "common_optional")}
            note={description && visibleLines(description)}
            problem={missing.includes(name) ? t("tools_problem_required") : undefined}
          >
            {(labelling) => (
              <TextInput
                {...labelling}
                aria-invalid={missing.includes(name)}
                value={typed.get(name) ?? ""}
                onChange={(text) => setTyped(new Map(typed).set(name, text))}
              />
            )}
          </Field>
        ))}
        <SubmitAndResult action={action} task={task} result={result} />
      </Stack>
    </form>
  );
}
