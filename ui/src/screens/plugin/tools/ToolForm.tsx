import { Play } from "lucide-react";
import { type FormEvent, useState } from "react";
import { type JsonValue, useTask } from "@/backend";
import { CodeBlock } from "@/components/CodeBlock";
import { Disclosure } from "@/components/Disclosure";
import { Stack } from "@/components/Layout";
import { t } from "@/i18n";
import { type Problem, toArguments } from "@/mcp/arguments";
import type { Tool } from "@/mcp/tool";
import { visibleLines } from "@/text/visible";
import { SubmitAndResult } from "../offering/SubmitAndResult";
import { ParameterField } from "./ParameterField";

export function ToolForm({ plugin, tool }: { plugin: string; tool: Tool }) {
  const task = useTask();
  const [typed, setTyped] = useState(new Map<string, string>());
  const [problems, setProblems] = useState(new Map<string, Problem>());
  const [result, setResult] = useState<JsonValue>();

  const submit = (event: FormEvent) => {
    event.preventDefault();
    const parsed = toArguments(tool.parameters, typed);
    setProblems(parsed.problems);
    if (parsed.problems.size > 0) return;
    setResult(undefined);
    task.run("plugin.call", { name: plugin, tool: tool.name, arguments: parsed.values }, setResult);
  };

  return (
    <form onSubmit={submit}>
      <Stack>
        {tool.description && <p>{visibleLines(tool.description.trim())}</p>}
        {tool.parameters.map((parameter) => (
          <ParameterField
            key={parameter.name}
            parameter={parameter}
            problem={problems.get(parameter.name)}
            value={typed.get(parameter.name) ?? ""}
            onChange={(text) => setTyped(new Map(typed).set(parameter.name, text))}
          />
        ))}
        <Disclosure title={t("tools_schema")}>
          <CodeBlock text={JSON.stringify(tool.schema, null, 2)} />
        </Disclosure>
        <SubmitAndResult
          action={t("tools_run")}
          icon={Play}
          isDestructive={tool.effect === "destructive"}
          task={task}
          result={result}
        />
      </Stack>
    </form>
  );
}
