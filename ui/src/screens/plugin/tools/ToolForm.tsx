import { Play } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import { type JsonValue, useTask } from "@/backend";
import { Button } from "@/components/Button";
import { CodeBlock } from "@/components/CodeBlock";
import { Disclosure } from "@/components/Disclosure";
import { Row, Stack } from "@/components/Layout";
import { type Problem, toArguments } from "@/mcp/arguments";
import type { Tool } from "@/mcp/tool";
import { TaskError } from "@/secrets/TaskError";
import { visibleLines } from "@/text/visible";
import { ResultView } from "../offering/ResultView";
import { ParameterField } from "./ParameterField";

export function ToolForm({ plugin, tool }: { plugin: string; tool: Tool }) {
  const { t } = useTranslation();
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
        <Disclosure title={t("tools.schema")}>
          <CodeBlock text={JSON.stringify(tool.schema, null, 2)} />
        </Disclosure>
        <Row>
          <Button
            variant={tool.effect === "destructive" ? "danger" : "primary"}
            type="submit"
            icon={Play}
            isPending={task.running !== null}
          >
            {t("tools.run")}
          </Button>
          {task.running && <Button onPress={task.cancel}>{t("common.cancel")}</Button>}
        </Row>
        <TaskError task={task} />
        {result !== undefined && <ResultView result={result} />}
      </Stack>
    </form>
  );
}
