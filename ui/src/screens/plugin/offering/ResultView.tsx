import { Check, OctagonAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { JsonValue } from "@/backend";
import { Badge } from "@/components/Badge";
import { CodeBlock } from "@/components/CodeBlock";
import { CopyButton } from "@/components/CopyButton";
import { Row, Stack } from "@/components/Layout";
import { reveal } from "@/components/reveal";
import { type Part, readResult } from "@/mcp/result";
import { formatSize } from "@/text/format";
import { visible } from "@/text/visible";

export function ResultView({ result }: { result: JsonValue }) {
  const { t } = useTranslation();
  const { isError, parts } = readResult(result);
  return (
    <div ref={reveal} role="status" aria-label={t("tools.result")}>
      <Stack gap="tight">
        <Row>
          {isError ? (
            <Badge tone="danger" icon={OctagonAlert}>
              {t("tools.failed")}
            </Badge>
          ) : (
            <Badge tone="good" icon={Check}>
              {t("tools.succeeded")}
            </Badge>
          )}
          <CopyButton text={JSON.stringify(result, null, 2)} />
        </Row>
        {parts.map((part, position) => (
          <ResultPart key={position} part={part} />
        ))}
      </Stack>
    </div>
  );
}

function ResultPart({ part }: { part: Part }) {
  const { t } = useTranslation();
  return (
    <>
      {part.caption && <small>{visible(part.caption)}</small>}
      {part.kind === "image" && <img src={part.url} alt={t("tools.image")} />}
      {part.kind === "binary" && <p>{t("tools.binary", { size: formatSize(part.bytes) })}</p>}
      {part.kind === "text" && <CodeBlock text={part.text} />}
    </>
  );
}
