// URI templates (RFC 6570), where each value is one string.

const EXPRESSION = /\{([+#./;?&]?)([^{}]*)\}/g;
const SEPARATORS: Record<string, string> = { ".": ".", "/": "/", ";": ";", "?": "&", "&": "&" };

const isNamed = (operator: string) => [";", "?", "&"].includes(operator);

function readVariables(list: string): { name: string; length: number | undefined }[] {
  return list.split(",").map((variable) => {
    const [name = "", length] = variable.trim().replace(/\*$/, "").split(":");
    return { name, length: length ? Number(length) : undefined };
  });
}

/** Only those that become `name=value` can be left out without leaving a hole in the address. */
export function variablesOf(template: string): { name: string; required: boolean }[] {
  const required = new Map<string, boolean>();
  for (const [, operator = "", list = ""] of template.matchAll(EXPRESSION))
    for (const { name } of readVariables(list)) required.set(name, required.get(name) || !isNamed(operator));
  return [...required].map(([name, required]) => ({ name, required }));
}

export function expand(template: string, values: Record<string, string>): string {
  const given = new Map(Object.entries(values));
  return template.replace(EXPRESSION, (_, operator: string, list: string) => {
    const encode = operator === "+" || operator === "#" ? encodeReserved : encodeStrictly;
    const words = readVariables(list).flatMap(({ name, length }) => {
      const value = encode([...(given.get(name) ?? "")].slice(0, length).join(""));
      return value ? [isNamed(operator) ? `${name}=${value}` : value] : [];
    });
    if (words.length === 0) return "";
    return (operator === "+" ? "" : operator) + words.join(SEPARATORS[operator] ?? ",");
  });
}

function encodeStrictly(text: string): string {
  const percent = (mark: string) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text).replace(/[!'()*]/g, percent);
}

function encodeReserved(text: string): string {
  return text.replace(/%(?![\da-f]{2})|[^\w.~:/?#[\]@!$&'()*+,;=%-]/giu, encodeURIComponent);
}
