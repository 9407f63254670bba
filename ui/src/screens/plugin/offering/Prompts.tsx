import { MessageSquareText } from "lucide-react";
import { type JsonValue, useMethod } from "@/backend";
import { EmptyState } from "@/components/EmptyState";
import { Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { asArray, asObject, asText } from "@/mcp/json";
import { DroppedItems } from "./DroppedItems";
import { Item, ItemList } from "./ItemList";
import { type Blank, RequestForm } from "./RequestForm";

function readPrompt(json: JsonValue): { prompt: string; description: string; blanks: Blank[] } {
  const { name, description, arguments: declared } = asObject(json);
  const blanks = asArray(declared)
    .map(asObject)
    .map((blank) => ({
      name: asText(blank.name),
      description: asText(blank.description),
      required: blank.required === true,
    }));
  return { prompt: asText(name), description: asText(description), blanks };
}

export function Prompts({ name }: { name: string }) {
  return (
    <Loaded query={useMethod("plugin.offering", { name })}>
      {({ prompts, dropped }) => (
        <Stack gap="loose">
          {prompts.length === 0 ? (
            <EmptyState
              icon={MessageSquareText}
              title={t("prompts_empty_title")}
              text={t("prompts_empty_text")}
            />
          ) : (
            <ItemList
              items={prompts.map(readPrompt)}
              note={t("prompts_note", { count: prompts.length })}
              searchLabel={t("prompts_search")}
              wordsOf={({ prompt, description }) => [prompt, description]}
            >
              {({ prompt, description, blanks }) => (
                <Item name={prompt} description={description}>
                  <RequestForm
                    description={description}
                    blanks={blanks}
                    action={t("prompts_get")}
                    send={(task, values, onResult) =>
                      task.run("plugin.prompt", { name, prompt, arguments: values }, onResult)
                    }
                  />
                </Item>
              )}
            </ItemList>
          )}
          <DroppedItems dropped={dropped} kind="prompt" />
        </Stack>
      )}
    </Loaded>
  );
}
