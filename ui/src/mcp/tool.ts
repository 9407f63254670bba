import type { JsonValue } from "@/backend";
import { asArray, asObject, asText, type JsonObject } from "./json";

export type ParameterKind = "text" | "number" | "integer" | "boolean" | "choice" | "lines" | "json";

export interface Parameter {
  name: string;
  kind: ParameterKind;
  required: boolean;
  description: string;
  choices: JsonValue[];
  fallback: JsonValue | undefined;
}

export interface Tool {
  name: string;
  description: string;
  /** The plugin's own claim. */
  effect: "read-only" | "destructive" | null;
  parameters: Parameter[];
  schema: JsonObject;
}

/** A prompt's argument or a template's variable, which is always text. */
export function textParameter(name: string, required: boolean, description = ""): Parameter {
  return { name, kind: "text", required, description, choices: [], fallback: undefined };
}

export function readTool(json: JsonValue): Tool {
  const tool = asObject(json);
  const { readOnlyHint, destructiveHint } = asObject(tool.annotations);
  const schema = asObject(tool.inputSchema);
  const parameters = Object.entries(asObject(schema.properties)).map(([name, declared]): Parameter => {
    const property = withoutNull(asObject(declared));
    return {
      name,
      kind: kindOf(property),
      required: asArray(schema.required).includes(name),
      description: asText(property.description),
      choices: asArray(property.enum),
      fallback: property.default ?? undefined,
    };
  });
  const effect = destructiveHint === true ? "destructive" : null;
  return {
    name: asText(tool.name),
    description: asText(tool.description),
    effect: readOnlyHint === true ? "read-only" : effect,
    parameters,
    schema,
  };
}

/** Python servers write an optional string as "a string or null". */
function withoutNull(property: JsonObject): JsonObject {
  const [option, ...otherOptions] = asArray(property.anyOf)
    .map(asObject)
    .filter(({ type }) => type !== "null");
  if (option && otherOptions.length === 0) return { ...option, ...property };
  const [type, ...otherTypes] = asArray(property.type).filter((name) => name !== "null");
  return type && otherTypes.length === 0 ? { ...property, type } : property;
}

function kindOf({ type, items, enum: choices }: JsonObject): ParameterKind {
  if (asArray(choices).length > 0) return "choice";
  if (type === "string") return "text";
  if (type === "number" || type === "integer" || type === "boolean") return type;
  return type === "array" && asObject(items).type === "string" ? "lines" : "json";
}
