import { Braces, Files } from "lucide-react";
import { type JsonValue, useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { EmptyState } from "@/components/EmptyState";
import { Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { t } from "@/i18n";
import { asObject, asText } from "@/mcp/json";
import { expand, variablesOf } from "@/mcp/template";
import { visible } from "@/text/visible";
import { DroppedItems } from "./DroppedItems";
import { Item, ItemList } from "./ItemList";
import styles from "./Offering.module.css";
import { RequestForm } from "./RequestForm";

interface Resource {
  address: string;
  isTemplate: boolean;
  title: string;
  description: string;
  type: string;
}

function readResource(json: JsonValue, isTemplate: boolean): Resource {
  const { uri, uriTemplate, name, description, mimeType } = asObject(json);
  const address = asText(isTemplate ? uriTemplate : uri);
  return {
    address,
    isTemplate,
    title: asText(name) || address,
    description: asText(description),
    type: asText(mimeType),
  };
}

export function Resources({ name }: { name: string }) {
  return (
    <Loaded query={useMethod("plugin.offering", { name })}>
      {({ resources, resource_templates, dropped }) => {
        const all = [
          ...resource_templates.map((json) => readResource(json, true)),
          ...resources.map((json) => readResource(json, false)),
        ];
        return (
          <Stack gap="loose">
            {all.length === 0 ? (
              <EmptyState icon={Files} title={t("resources_empty_title")} text={t("resources_empty_text")} />
            ) : (
              <ItemList
                items={all}
                note={t("resources_note", { count: all.length })}
                searchLabel={t("resources_search")}
                wordsOf={({ address, title, description }) => [address, title, description]}
              >
                {(resource) => <ResourceItem plugin={name} resource={resource} />}
              </ItemList>
            )}
            <DroppedItems dropped={dropped} kind="resource" />
          </Stack>
        );
      }}
    </Loaded>
  );
}

function ResourceItem({ plugin, resource }: { plugin: string; resource: Resource }) {
  const { address, isTemplate, title, description, type } = resource;
  const marks = isTemplate ? (
    <Badge icon={Braces}>{t("resources_template")}</Badge>
  ) : (
    <small className={styles.figure}>{visible(type)}</small>
  );
  return (
    <Item name={title} description={description || address} marks={marks}>
      <RequestForm
        description={description}
        address={address}
        blanks={isTemplate ? variablesOf(address) : []}
        action={t("resources_read")}
        send={(task, values, onResult) => {
          const uri = isTemplate ? expand(address, values) : address;
          task.run("plugin.resource", { name: plugin, uri }, onResult);
        }}
      />
    </Item>
  );
}
