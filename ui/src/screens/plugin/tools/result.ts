import type { JsonValue } from "@/backend";
import { asArray, asObject, asText } from "./json";

export type Part = { kind: "text"; text: string } | { kind: "image"; url: string };

/** SVG is left out: it is a document, not a picture. */
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export function readResult(json: JsonValue): { isError: boolean; parts: Part[] } {
  const { isError, content, structuredContent } = asObject(json);
  const parts = asArray(content).map(readPart);
  if (parts.length === 0 && structuredContent !== undefined) parts.push(asJson(structuredContent));
  return { isError: isError === true, parts };
}

function readPart(json: JsonValue): Part {
  const { type, text, mimeType, data } = asObject(json);
  if (type === "text") return { kind: "text", text: asText(text) };
  if (type === "image" && IMAGE_TYPES.includes(asText(mimeType)))
    return { kind: "image", url: `data:${asText(mimeType)};base64,${asText(data)}` };
  return asJson(json);
}

function asJson(json: JsonValue): Part {
  return { kind: "text", text: JSON.stringify(json, null, 2) };
}
